[(identifier) (constant) (instance_variable) (global_variable)] @variable
[(string_content) (simple_symbol)] @text
(string) @concat
([(string (_) @part) (bare_string (_) @part)] @concat)
(binary left: (_) @part operator: "+") @concat
(binary operator: "+" right: (_) @part) @concat
(binary left: (_) @part operator: "/") @join
(binary operator: "/" right: (_) @part) @join
(binary left: (_) @part operator: ["||" "|"]) @either
(binary operator: ["||" "|"] right: (_) @part) @either
([(array (_) @part) (string_array (_) @part) (interpolation (_) @part) (splat_argument (_) @part)
  (parenthesized_statements (_) @part .) (scope_resolution !scope name: (_) @part)
  (conditional consequence: (_) @part) (conditional alternative: (_) @part)] @either)

(scope_resolution scope: (_) @object name: (_) @field) @member
(element_reference object: (_) @object . (_) @key) @member

(subshell) @shell
[(call !receiver method: (_) @callee) (call receiver: (_) @object method: (_) @field)] @call
; A leading hash is the environment of a command.
((call arguments: (argument_list (_) @part)) @call (#not-match? @part "^\\{"))
(call arguments: (argument_list (pair key: (_) @keyword value: (_) @part))) @call

[(block) (do_block)] @scope
[(method) (singleton_method)] @function
(method name: (_) @declared) @value
(method parameters: (method_parameters (_) @part)) @function
(method_parameters [(identifier) @declared (optional_parameter name: (_) @declared)
                    (keyword_parameter name: (_) @declared)] @parameter)
[(return (argument_list (_) @result)) (method body: (body_statement (_) @result .))]

(assignment left: [(identifier) (constant)] @declared right: (_) @value) @statement
(assignment left: [(instance_variable) (global_variable) (element_reference)] @assigned right: (_) @value)
; A block's first parameter is taken to be what its call gives, as with `Dir.mktmpdir` and `each`.
(call block: (_ parameters: (block_parameters . (identifier) @declared))) @value
((call method: (_) @_method arguments: (argument_list . (simple_symbol) @declared)
       block: (_ body: (_ (_) @value .)))
  (#any-of? @_method "let" "let!" "subject"))

((call method: (_) @_method arguments: (argument_list (constant) @wildcard))
  (#any-of? @_method "include" "extend"))

((constant) @faked (#eq? @faked "FakeFS"))
