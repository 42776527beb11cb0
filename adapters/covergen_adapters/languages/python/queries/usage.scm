; The captures are described in languages/probing/usage.py and python/probing/inferring.py.
(attribute object: (_) @use attribute: (_) @attribute) @access
(call function: (_) @use) @called
(subscript value: (_) @use subscript: (string) @key) @access @optional
((call function: (attribute object: (_) @use attribute: (_) @_method) arguments: (_ . (string) @key)) @access @optional
  (#any-of? @_method "get" "pop"))
(comparison_operator . (string) @key @access ["in" "not in"] (_) @use .) @optional
(subscript value: (_) @use subscript: [(integer) (unary_operator) (binary_operator)]) @cell
(subscript value: (_) @use @is.sequence subscript: [(slice) (identifier)])
(subscript value: (_) @use @is.map subscript: (identifier))
(call function: (_) @callee arguments: (argument_list [(_) @use (keyword_argument name: (_) @keyword value: (_) @use)]))
((call function: (_) @_function
  arguments: (_ . (_) @use . [[(identifier) (attribute)] @type (tuple [(identifier) (attribute)] @type)]))
  (#eq? @_function "isinstance") (#not-match? @type "\\("))
((call function: (_) @_function arguments: [(_ . (_) . (_) @use @is.class) (_ . (_) @use @is.class)])
  (#eq? @_function "issubclass"))
((call function: (_) @_function arguments: (_ . (_) . (_) @use @is.class)) (#eq? @_function "isinstance"))
(except_clause . (identifier) @use @is.class)
((call function: (attribute object: (string) attribute: (_) @_method) arguments: (_ (_) @use @is.list)) (#eq? @_method "join"))
(list_splat (_) @use @is.list)
(dictionary_splat (_) @use @is.map)

(binary_operator left: (_) @use @is.number operator: ["-" "*" "/" "//" "%" "**" "<<" ">>"])
(binary_operator operator: ["-" "*" "/" "//" "**" "<<" ">>"] right: (_) @use @is.number)
(comparison_operator (_) @use @is.number ["<" ">" "<=" ">="])
(comparison_operator ["<" ">" "<=" ">="] (_) @use @is.number)
[(binary_operator left: (_) @use operator: "+" right: (_) @like) (augmented_assignment left: (_) @use right: (_) @like)]
(binary_operator left: (_) @like operator: "+" right: (_) @use)
(comparison_operator . (_) @use ["==" "!=" "is" "is not"] (_) @like)
(comparison_operator . (_) @use ["==" "!=" "in" "not in"] (_) @among)
(comparison_operator ["in" "not in"] (_) @use @is.sequence .)
(subscript value: (_) @among subscript: (_) @use)
((call function: (attribute object: (_) @among attribute: (_) @_method) arguments: (_ . (_) @use)) (#eq? @_method "get"))
(match_statement subject: (_) @use body: (_ (case_clause (case_pattern) @among)))
[(not_operator (_) @use @is.bool) (_ condition: (_) @use @is.bool)]

(for_statement left: (_) @item right: (_) @use) @scope
(_ (for_in_clause left: (_) @item right: (_) @use)) @scope
[(pattern_list) (tuple_pattern)] @use @cells
(assignment left: [(identifier) (pattern_list)] @alias right: (_) @use)
(assignment left: (attribute) @kept right: (_) @use)
[(await (_) @use) (parenthesized_expression (_) @use) (boolean_operator left: (_) @use operator: "or")] @alias
