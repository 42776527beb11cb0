[(attribute_list) (declare_directive)] @unpinned

((expression_statement (function_call_expression function: (name) @_name)) @unpinned
  (#any-of? @_name "assert" "error_log"))

((expression_statement (member_call_expression object: (_) @_logger)) @unpinned
  (#match? @_logger "^\\$(this->)?(log|logger)$"))
