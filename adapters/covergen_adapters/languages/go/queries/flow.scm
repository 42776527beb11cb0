(identifier) @variable
[(interpreted_string_literal_content) (raw_string_literal_content)] @text
[(interpreted_string_literal) (raw_string_literal)] @concat
([(interpreted_string_literal (_) @part) (raw_string_literal (_) @part)] @concat)
(binary_expression left: (_) @part operator: "+") @concat
(binary_expression operator: "+" right: (_) @part) @concat
(binary_expression left: (_) @part operator: "|") @either
(binary_expression operator: "|" right: (_) @part) @either
([(parenthesized_expression (_) @part) (variadic_argument (_) @part)
  (composite_literal type: (slice_type) body: (literal_value (literal_element (_) @part)))] @either)

(selector_expression operand: (_) @object field: (_) @field) @member

(call_expression function: (_) @callee) @call
(call_expression arguments: (argument_list (_) @part)) @call

[(block) (if_statement) (for_statement)] @scope
[(function_declaration) (method_declaration) (func_literal)] @function
(function_declaration name: (_) @declared) @value
([(function_declaration parameters: (parameter_list (parameter_declaration (identifier) @part)))
  (func_literal parameters: (parameter_list (parameter_declaration (identifier) @part)))] @function)
(parameter_declaration (identifier) @declared @parameter)
(return_statement (expression_list . (_) @result))

(short_var_declaration
  left: (expression_list . (identifier) @declared) right: (expression_list . (_) @value))
(short_var_declaration
  left: (expression_list . (_) . (identifier) @declared) right: (expression_list . (_) . (_) @value))
(assignment_statement
  left: (expression_list . (_) @assigned) operator: "=" right: (expression_list . (_) @value)) @statement
(var_spec name: (_) @declared !value)
[(var_spec . name: (_) @declared value: (expression_list . (_) @value))
 (const_spec . name: (_) @declared value: (expression_list . (_) @value))]
(range_clause left: (expression_list (_) . (identifier) @declared) right: (_) @value)

(import_spec !name path: (_) @path)
(import_spec name: (package_identifier) @declared path: (_) @path)
(import_spec name: (dot) path: (_) @wildcard)
