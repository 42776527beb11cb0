(identifier) @variable
[(string_content) (true) (false)] @text
(string) @concat
(string [(string_content) (interpolation)] @part) @concat
(concatenated_string (string) @part) @concat
(binary_operator left: (_) @part operator: "+") @concat
(binary_operator operator: "+" right: (_) @part) @concat
(binary_operator left: (_) @part operator: "/") @join
(binary_operator operator: "/" right: (_) @part) @join
(binary_operator left: (_) @part operator: "|") @either
(binary_operator operator: "|" right: (_) @part) @either
(interpolation expression: (_) @part) @either
([(list (_) @part) (tuple (_) @part) (set (_) @part) (list_splat (_) @part) (await (_) @part)
  (parenthesized_expression (_) @part) (boolean_operator (_) @part)
  (conditional_expression . (_) @part) (conditional_expression (_) @part .)
  (named_expression value: (_) @part)] @either)

(attribute object: (_) @object attribute: (_) @field) @member
((attribute object: (identifier) @_owner attribute: (_) @method) @member (#any-of? @_owner "self" "cls"))
(subscript value: (_) @object subscript: (_) @key) @member

(call function: (_) @callee) @call
(call arguments: (argument_list (expression) @part)) @call
(call arguments: (argument_list (list_splat) @part)) @call
(call arguments: (argument_list (keyword_argument name: (_) @keyword value: (_) @part))) @call

[(function_definition) (lambda)] @function
(function_definition name: (_) @declared) @value
((function_definition parameters: (parameters (_) @part)) @function (#not-any-of? @part "self" "cls"))
(lambda parameters: (lambda_parameters (_) @part)) @function
; pytest fills a parameter with the fixture of that name.
(parameters (identifier) @declared @parameter) @injected
(parameters (typed_parameter . (identifier) @declared) @parameter) @injected
(lambda_parameters (identifier) @declared @parameter)
[(default_parameter name: (_) @declared) (typed_default_parameter name: (_) @declared)] @parameter
[(default_parameter name: (_) @declared value: (_) @value)
 (typed_default_parameter name: (_) @declared value: (_) @value)]
[(return_statement (_) @result) (yield (_) @result) (lambda body: (_) @result)]

(expression_statement (assignment left: (identifier) @declared right: (_) @value)) @statement
(assignment left: [(attribute) (subscript)] @assigned right: (_) @value)
(assignment left: (pattern_list (identifier) @declared))
(named_expression name: (_) @declared value: (_) @value)
(as_pattern . (_) @value alias: (as_pattern_target (identifier) @declared))
[(for_statement left: (identifier) @declared right: (_) @value)
 (for_in_clause left: (identifier) @declared right: (_) @value)]

(import_from_statement module_name: (_) @prefix) @imports
(import_from_statement name: (dotted_name) @path)
(import_from_statement module_name: (_) @wildcard (wildcard_import))
(aliased_import name: (_) @path alias: (_) @declared)

((dotted_name . (identifier) @faked) (#eq? @faked "pyfakefs"))
