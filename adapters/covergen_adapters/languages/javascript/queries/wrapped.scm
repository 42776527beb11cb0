; A name for the `@value` of a call, which is a function's if the call wraps one.
(variable_declarator name: (identifier) @name value: (_) @value) @function
(public_field_definition name: (_) @name value: (_) @value) @function
(pair key: (property_identifier) @name value: (_) @value) @function
(export_statement "default" @name value: (_) @value) @function
(assignment_expression
  left: (member_expression property: (_) @name)
  right: (_) @value
  (#not-eq? @name "exports")) @function
