(variable_declarator name: (identifier) @name value: (_) @value)
(function_declaration name: (identifier) @name) @value

(export_statement value: (_) @export)
(export_statement "=" (_) @export)
(export_statement "default" declaration: (function_declaration) @export)
(assignment_expression left: (_) @_target right: (_) @export (#eq? @_target "module.exports"))

(import_statement source: (string) @import)
(call_expression
  function: (identifier) @_callee arguments: (arguments (string) @import)
  (#eq? @_callee "require"))
