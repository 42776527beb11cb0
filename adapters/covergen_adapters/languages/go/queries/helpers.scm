(source_file
  [(function_declaration name: (_) @name)
   (type_declaration (_ name: (_) @name))
   (const_declaration (const_spec name: (identifier) @name))
   (var_declaration (var_spec name: (identifier) @name))
   (var_declaration (var_spec_list (var_spec name: (identifier) @name)))] @helper
  (#not-any-of? @name "_" "init" "TestMain"))

; A method goes with its type, and so does `var _ Store = (*fake)(nil)`.
(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [(type_identifier) @name
             (generic_type type: (_) @name)
             (pointer_type [(type_identifier) @name (generic_type type: (_) @name)])]))) @helper
(source_file
  (var_declaration
    (var_spec
      name: (identifier) @_blank
      value: (expression_list
        [(composite_literal type: (_) @name)
         (unary_expression operand: (composite_literal type: (_) @name))
         (call_expression function: (parenthesized_expression) @name)]))) @helper
  (#eq? @_blank "_"))
