(import_statement) @import

(program
  (_ (variable_declarator value: (call_expression function: (identifier) @_callee))) @import
  (#eq? @_callee "require"))
