[(identifier) (import) (meta_property) (shorthand_property_identifier)] @variable
[(string_fragment) (true) (false)] @text
[(string) (template_string)] @concat
([(string (_) @part) (template_string (_) @part)] @concat)
(binary_expression left: (_) @part operator: "+") @concat
(binary_expression operator: "+" right: (_) @part) @concat
(binary_expression left: (_) @part operator: ["||" "??" "|"]) @either
(binary_expression operator: ["||" "??" "|"] right: (_) @part) @either
([(array (_) @part) (template_substitution (_) @part) (parenthesized_expression (_) @part)
  (await_expression (_) @part) (spread_element (_) @part) (non_null_expression (_) @part)
  (as_expression . (_) @part) (ternary_expression consequence: (_) @part)
  (ternary_expression alternative: (_) @part)] @either)

(member_expression object: (_) @object property: (_) @field) @member
(subscript_expression object: (_) @object index: (_) @key) @member

[(call_expression function: (_) @callee) (new_expression constructor: (_) @callee)] @call
(call_expression arguments: (template_string) @part) @call
[(call_expression arguments: (arguments (_) @part)) (new_expression arguments: (arguments (_) @part))] @call
(call_expression arguments: (arguments (object (pair key: (_) @keyword value: (_) @part)))) @call

(statement_block) @scope
[(function_declaration) (function_expression) (arrow_function) (method_definition)] @function
(function_declaration name: (_) @declared) @value
([(function_declaration parameters: (formal_parameters (_) @part))
  (function_expression parameters: (formal_parameters (_) @part))
  (arrow_function parameters: (formal_parameters (_) @part))
  (arrow_function parameter: (_) @part)] @function)
[(required_parameter pattern: (identifier) @declared) (optional_parameter pattern: (identifier) @declared)] @parameter
(arrow_function parameter: (_) @declared @parameter)
(required_parameter pattern: (object_pattern (shorthand_property_identifier_pattern) @declared))
[(return_statement (_) @result) (arrow_function body: (expression) @result)]

(variable_declarator name: (identifier) @declared !value)
(variable_declarator name: (identifier) @declared value: (_) @value)
(variable_declarator
  name: (object_pattern [(shorthand_property_identifier_pattern) @declared @field
                         (pair_pattern key: (_) @field value: (identifier) @declared)])
  value: (_) @value)
(expression_statement (assignment_expression left: (_) @assigned right: (_) @value)) @statement
(arrow_function body: (assignment_expression left: (_) @assigned right: (_) @value))
(for_in_statement left: (identifier) @declared right: (_) @value)
((call_expression
  function: (member_expression object: (_) @value property: (_) @_method)
  arguments: (arguments . (arrow_function
    [parameter: (_) @declared
     parameters: (formal_parameters . (required_parameter pattern: (identifier) @declared))])))
  (#any-of? @_method "forEach" "map" "then"))

(import_statement source: (_) @prefix) @imports
(import_statement (import_clause [(identifier) @declared (namespace_import (_) @declared)]) source: (_) @path)
(import_specifier name: (_) @path !alias)
(import_specifier name: (_) @path alias: (_) @declared)
(import_require_clause (identifier) @declared source: (_) @path)

((call_expression function: (_) @_callee arguments: (arguments . (string (string_fragment) @faked)))
  (#any-of? @_callee "vi.mock" "jest.mock" "mock.module")
  (#any-of? @faked "fs" "node:fs" "fs/promises" "node:fs/promises"))
