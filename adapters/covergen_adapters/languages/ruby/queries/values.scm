; The roles are described in languages/probing/reading.py.
((string) @is.text (#match? @is.text "^[^']") (#not-match? @is.text "#\\{"))
((string) @is.raw (#match? @is.raw "^'"))
(bare_string) @is.raw
[(integer) (float)] @is.number
(regex) @is.pattern
(true) @is.true
(false) @is.false
(nil) @is.null
[(array) (string_array)] @is.list
(hash) @is.map
(pair key: (_) @key value: (_) @value) @is.pair
(element_reference object: (_) @object . [(integer) (string) (simple_symbol)] @key .) @is.member
[(identifier) (constant) (instance_variable)] @is.name
[(binary operator: ["+" "-" "*" "/"]) (unary operator: ["+" "-"])] @is.operation
(parenthesized_statements) @is.wrapper
((call receiver: (_) method: (_) @_method) @is.wrapper (#eq? @_method "freeze"))
[(simple_symbol) (range begin: (integer) end: (integer))] @is.closed
(lambda) @is.function

((call receiver: [(constant) @name (scope_resolution name: (_) @name)] method: (_) @_method
  arguments: (_)? @arguments) @is.new
  (#eq? @_method "new"))
((call receiver: (identifier) @name @own method: (_) @_method arguments: (_)? @arguments) @is.new
  (#eq? @name "described_class") (#eq? @_method "new"))
((call method: (_) @name arguments: (_) @arguments) @is.call (#not-eq? @name "new"))

[(method name: (_) @name) (singleton_method name: (_) @name)] @is.definition
(assignment left: [(constant) (instance_variable)] @name right: (_) @value) @is.definition
((call method: (_) @_method arguments: (_ . (simple_symbol) @name) block: (_ body: (_ (_) @value .))) @is.definition
  (#any-of? @_method "let" "let!"))

((call method: (_) @_method) @is.untelling (#any-of? @_method "raise" "fail" "warn"))
