[
  (echo_statement)
  (expression_statement)
  (for_statement)
  (foreach_statement)
  (if_statement)
  (return_statement)
  (while_statement)
] @statement
