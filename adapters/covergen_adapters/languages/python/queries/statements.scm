[
  (assert_statement) (break_statement) (continue_statement) (delete_statement)
  (import_statement) (import_from_statement) (future_import_statement) (pass_statement)
  (raise_statement) (return_statement) (type_alias_statement)
  (if_statement) (elif_clause) (for_statement) (while_statement) (with_statement)
  (try_statement) (except_clause) (match_statement) (case_clause)
  (function_definition) (class_definition) (decorator)
] @statement

; Docstrings do not count.
((expression_statement) @statement (#not-match? @statement "^[rRuU]?(\"\"\"|''')"))
