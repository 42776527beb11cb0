[(attribute_item) (inner_attribute_item) (type_arguments) (type_parameters) (array_type)
 (extern_modifier) (enum_variant) (macro_definition)] @unpinned

(array_expression length: (_) @unpinned)

((macro_invocation macro: [(identifier) @_name (scoped_identifier name: (identifier) @_name)]) @unpinned
 (#match? @_name "^(trace|debug|info|warn|error|log|event|dbg|eprint|eprintln|debug_assert.*|.*span)$"))

((expression_statement
   (macro_invocation macro: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])) @unpinned
 (#match? @_name "^(trace|debug|info|warn|error|log|event|dbg|eprint|eprintln|debug_assert.*)$"))

; Capacity changes speed, never a result.
((call_expression
   function: [(scoped_identifier name: (identifier) @_name) (field_expression field: (field_identifier) @_name)]
   arguments: (arguments) @unpinned)
 (#match? @_name "^(with_capacity|reserve|reserve_exact)$"))

((expression_statement
   (call_expression
     function: [(identifier) @_name (field_expression field: (field_identifier) @_name)])) @unpinned
 (#match? @_name "^(reserve|reserve_exact|shrink_to_fit|drop)$"))

((if_expression condition: (macro_invocation) @_condition) @unpinned
 (#match? @_condition "debug_assertions|log_enabled"))
