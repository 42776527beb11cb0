; A macro's arguments are bare tokens. Without the `!` these macros parse as calls or arrays.
((macro_invocation macro: (identifier) @_name "!" @erased (token_tree . "("))
 (#any-of? @_name
   "assert" "assert_eq" "assert_ne" "debug_assert" "format" "print" "println" "eprintln" "dbg"
   "write" "writeln" "env" "option_env"))
((macro_invocation macro: (identifier) @erased "!" @erased.too (token_tree . "[")) (#eq? @erased "vec"))

(identifier) @variable
(string_content) @text
[(string_literal) (raw_string_literal)] @concat
([(string_literal (_) @part) (raw_string_literal (_) @part)] @concat)
(binary_expression left: (_) @part operator: "+") @concat
(binary_expression operator: "+" right: (_) @part) @concat
([(reference_expression value: (_) @part) (try_expression (_) @part) (await_expression (_) @part)
  (parenthesized_expression (_) @part) (array_expression (_) @part) (unary_expression (_) @part)
  (generic_function function: (_) @part) (block (_) @part .) (unsafe_block (_) @part)] @either)

(scoped_identifier path: (_) @object name: (_) @field) @member
(scoped_identifier !path name: (_) @part) @either
(field_expression value: (_) @object field: (_) @field) @member

(call_expression function: (_) @callee) @call
(call_expression arguments: (arguments (_) @part)) @call

(block) @scope
[(function_item) (closure_expression)] @function
(function_item name: (_) @declared) @value
([(function_item parameters: (parameters (parameter) @part))
  (closure_expression parameters: (closure_parameters (_) @part))] @function)
(parameter pattern: (identifier) @declared) @parameter
(closure_parameters (identifier) @declared @parameter)
[(return_expression (_) @result) (function_item body: (_) @result) (closure_expression body: (_) @result)]

(let_declaration pattern: (identifier) @declared value: (_) @value) @statement
[(let_declaration pattern: (tuple_struct_pattern type: (_) (identifier) @declared) value: (_) @value)
 (let_condition pattern: (tuple_struct_pattern type: (_) (identifier) @declared) value: (_) @value)
 (const_item name: (_) @declared value: (_) @value)
 (static_item name: (_) @declared value: (_) @value)
 (for_expression pattern: (identifier) @declared value: (_) @value)]
(match_expression value: (_) @value body: (match_block (match_arm
  pattern: (match_pattern (tuple_struct_pattern type: (_) (identifier) @declared)))))
(assignment_expression left: (_) @assigned right: (_) @value)

(scoped_use_list path: (_) @prefix) @imports
[(use_declaration argument: (scoped_identifier) @path) (use_list [(identifier) (scoped_identifier)] @path)]
(scoped_use_list path: (_) @path list: (use_list (self)))
(use_as_clause path: (_) @path alias: (_) @declared)
(use_wildcard (_) @wildcard)
