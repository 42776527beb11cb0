; A body that fails outright is meant never to run.
([
  (for_statement body: (statement_block) @body)
  (for_in_statement body: (statement_block) @body)
  (while_statement body: (statement_block) @body)
  (if_statement consequence: (statement_block) @body)
  (else_clause (statement_block) @body)
  (catch_clause body: (statement_block) @body)
]
  (#not-match? @body "\\b(fail|unreachable)\\(|\\bthrow\\b|\\bexpect\\((true|false)\\)"))

(call_expression
  function: (member_expression property: (_) @_method)
  arguments: (arguments [(arrow_function body: (_) @body) (function_expression body: (_) @body)])
  (#any-of? @_method "forEach" "catch")
  (#match? @body "\\b(expect|assert)\\b")
  (#not-match? @body "\\b(fail|unreachable)\\(|\\bexpect\\((true|false)\\)"))
