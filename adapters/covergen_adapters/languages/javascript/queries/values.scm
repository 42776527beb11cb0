; The roles are described in languages/probing/reading.py.
(string) @is.text
((template_string) @is.text (#not-match? @is.text "\\$\\{"))
; The keys of a table are what it is asked for.
(variable_declarator value: (object (pair key: (property_identifier) @is.raw)))
(number) @is.number
(regex) @is.pattern
(true) @is.true
(false) @is.false
(null) @is.null
(array) @is.list
(object) @is.map
(pair key: (_) @key value: (_) @value) @is.pair
(shorthand_property_identifier) @is.pair @key @value
[(member_expression object: (_) @object property: (_) @key)
 (subscript_expression object: (_) @object index: [(number) (string)] @key)] @is.member
(identifier) @is.name
[(binary_expression operator: ["+" "-" "*" "/"]) (unary_expression operator: ["+" "-"])] @is.operation
[(parenthesized_expression) (as_expression) (satisfies_expression) (non_null_expression)] @is.wrapper
[(arrow_function) (function_expression)] @is.function

(call_expression function: [(identifier) @name (member_expression property: (_) @name)]
  arguments: (arguments) @arguments) @is.call
(new_expression constructor: [(identifier) @name (member_expression property: (_) @name)]
  arguments: (arguments) @arguments) @is.new

[(throw_statement) (type_annotation) (import_statement) (type_alias_declaration)] @is.untelling
(binary_expression left: (unary_expression operator: "typeof") right: (string) @is.untelling)
