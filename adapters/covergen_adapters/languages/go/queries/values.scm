; The roles are described in languages/probing/reading.py.
[(interpreted_string_literal) (rune_literal)] @is.text
(raw_string_literal) @is.raw
[(int_literal) (float_literal)] @is.number
[(identifier) (field_identifier) (type_identifier)] @is.name
[(binary_expression operator: ["+" "-" "*" "/"]) (unary_expression operator: ["+" "-"])] @is.operation
[(parenthesized_expression) (expression_list)] @is.wrapper
((call_expression function: (_) @_callee) @is.untelling
  (#match? @_callee "^((\\w+\\.)?(Errorf|panic|Sprintf|Fprintf)|errors\\.New)$"))
