; The captures are described in languages/probing/usage.py.
(member_expression object: (_) @use property: (_) @member) @access
(subscript_expression object: (_) @use index: (string) @key) @access
(subscript_expression object: (_) @use index: [(identifier) (number) (binary_expression) (update_expression)]) @indexed
((subscript_expression object: (_) @use @is.map index: (identifier) @_key) (#match? @_key "(?i)key|name|prop|^k$"))
(call_expression function: (identifier) @use @is.callback)
[(call_expression function: (_) @callee arguments: (arguments (_) @use))
 (new_expression constructor: (_) @callee arguments: (arguments (_) @use))]

(unary_expression operator: ["-" "+" "~"] argument: (_) @use @is.number)
(binary_expression left: (_) @use @is.number operator: ["-" "*" "/" "%" "**" "<" ">" "<=" ">=" "<<" ">>" ">>>" "&" "|" "^"])
(binary_expression operator: ["-" "*" "/" "%" "**" "<" ">" "<=" ">=" "<<" ">>" ">>>" "&" "|" "^"] right: (_) @use @is.number)
(augmented_assignment_expression left: (_) @use @is.number operator: ["-=" "*=" "/="])
(augmented_assignment_expression operator: ["-=" "*=" "/="] right: (_) @use @is.number)
(augmented_assignment_expression left: (_) @use right: (_) @like)
(binary_expression left: (_) @use operator: ["==" "===" "!=" "!==" "+" "||" "??"] right: (_) @like)
(binary_expression left: (_) @like operator: ["==" "===" "!=" "!==" "+"] right: (_) @use)
(switch_statement value: (_ (_) @use) body: (_ (switch_case value: (_) @like)))
(binary_expression left: (_) @use operator: "instanceof" right: (_) @type)
(binary_expression left: (unary_expression operator: "typeof" argument: (_) @use) right: (string) @type)
(binary_expression operator: "in" right: (_) @use @is.map)

(unary_expression operator: "!" argument: (_) @use @is.bool)
(if_statement condition: (_ (_) @use @is.bool))
(ternary_expression condition: (_) @use @is.bool)
(binary_expression left: (_) @use @is.bool operator: "&&")
(binary_expression operator: "&&" right: (_) @use @is.bool)

(for_in_statement left: (_) @item "of" right: (_) @use) @scope
(for_in_statement "in" right: (_) @use @is.map)
((call_expression function: (member_expression object: (_) @use property: (_) @_method)
  arguments: (arguments . (_ [parameter: (_) @item parameters: (_ . (_ pattern: (_) @item))]) @scope))
  (#any-of? @_method "every" "filter" "find" "findIndex" "flatMap" "forEach" "map" "some" "sort"))
((call_expression function: (member_expression object: (_) @use property: (_) @_method)
  arguments: (arguments . (_ parameters: (_ . (_) . (_ pattern: (_) @item))) @scope))
  (#eq? @_method "reduce"))

(variable_declarator name: (_) @alias value: (_) @use)
[(parenthesized_expression . (_) @use) (as_expression . (_) @use) (non_null_expression (_) @use)] @alias
(assignment_expression left: (member_expression object: (this)) @kept right: (_) @use)

(object_pattern (shorthand_property_identifier_pattern) @key @access) @use
(object_pattern (object_assignment_pattern left: (_) @key @access right: (_) @default)) @use
(object_pattern (pair_pattern key: (_) @key value: [(identifier) (object_pattern) (array_pattern)] @access)) @use
(object_pattern (pair_pattern key: (_) @key value: (assignment_pattern left: (_) @access right: (_) @default))) @use
(array_pattern) @use @cells
