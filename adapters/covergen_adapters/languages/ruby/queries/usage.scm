; The captures are described in languages/probing/usage.py.
(call receiver: (_) @use method: (identifier) @method) @access
((call receiver: (_) @use method: (_) @_method arguments: (_ . (_) @type))
  (#any-of? @_method "is_a?" "kind_of?" "instance_of?"))
((call receiver: (_) @use method: (_) @_method arguments: (_ . [(simple_symbol) (string)] @key)) @access @optional
  (#any-of? @_method "fetch" "key?" "has_key?" "delete"))
(element_reference object: (_) @use . [(simple_symbol) (string)] @key) @access @optional
(element_reference object: (_) @use @is.sequence)
(call method: (_) @callee arguments: (argument_list (_) @use))

(binary left: (_) @use @is.number operator: ["-" "*" "/" "%" "**" "<" ">" "<=" ">=" ">>" "&" "^"])
(binary operator: ["-" "*" "/" "%" "**" "<" ">" "<=" ">=" ">>" "&" "^"] right: (_) @use @is.number)
(operator_assignment left: (_) @use @is.number operator: ["-=" "*=" "/="])
(operator_assignment operator: ["-=" "*=" "/="] right: (_) @use @is.number)
(operator_assignment left: (_) @use right: (_) @like)
(range (_) @use @is.number)
(binary (_) @use @is.text operator: ["=~" "!~"])
(binary operator: ["=~" "!~"] right: (_) @use @is.text)
(binary left: (_) @use operator: ["==" "!=" "+" "||" "or" "<=>"] right: (_) @like)
(binary left: (_) @like operator: ["==" "!=" "+"] right: (_) @use)
(binary left: (_) @type operator: "===" right: (_) @use)
(case value: (_) @use (when pattern: (_ [(constant) (scope_resolution)] @type)))
(case value: (_) @use (when pattern: (_ (range) @is.number)))
(case value: (_) @use (when pattern: (_ (_) @like)))

(unary operator: ["!" "not"] operand: (_) @use @is.bool)
(binary left: (_) @use @is.bool operator: ["&&" "and"])
(binary operator: ["&&" "and"] right: (_) @use @is.bool)
(_ condition: (_) @use @is.bool)

((call receiver: (_) @use method: (_) @_method block: (_ parameters: (_ . (_) @item)) @scope)
  (#any-of? @_method "all?" "any?" "collect" "each" "each_with_index" "each_with_object" "flat_map" "map"
    "reject" "select" "sort_by" "sum"))
((call receiver: (_) @use method: (_) @_method block: (_ parameters: (_ (_) @item .)) @scope)
  (#any-of? @_method "inject" "reduce"))

(assignment left: (identifier) @alias right: (_) @use)
(assignment left: (instance_variable) @kept right: (_) @use)
((call receiver: (_) @use method: (_) @_method) @alias (#any-of? @_method "to_s" "dup"))
