; The roles are described in languages/probing/reading.py.
((string) @is.text (#match? @is.text "^[bBuU]?[\"']"))
((string) @is.raw (#match? @is.raw "^[bB]?[rR]"))
[(integer) (float)] @is.number
(none) @is.null
(identifier) @is.name
[(binary_operator operator: ["+" "-" "*" "/"]) (unary_operator operator: ["+" "-"])] @is.operation

[(function_definition name: (_) @name) (class_definition name: (_) @name)] @is.definition
(module (expression_statement (assignment left: (identifier) @name right: (_) @value) @is.definition))
(class_definition
  body: (_ (expression_statement (assignment left: (identifier) @name right: (_) @value) @is.definition)))

[(raise_statement) (type) (string (interpolation))] @is.untelling
(expression_statement (string) @is.untelling)
