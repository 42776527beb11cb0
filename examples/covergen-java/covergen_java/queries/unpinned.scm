(annotation) @unpinned

((expression_statement (method_invocation object: (_) @_logger)) @unpinned
  (#match? @_logger "^(this\\.)?(log|logger|LOG|LOGGER|System\\.err)$"))

((field_declaration declarator: (_ name: (_) @_name)) @unpinned
  (#eq? @_name "serialVersionUID"))
