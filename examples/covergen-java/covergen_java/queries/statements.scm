[
  (enhanced_for_statement)
  (expression_statement)
  (for_statement)
  (if_statement)
  (local_variable_declaration)
  (return_statement)
  (throw_statement)
  (while_statement)
  (yield_statement)
] @statement
