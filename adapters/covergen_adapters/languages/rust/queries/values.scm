; The roles are described in languages/probing/reading.py.
[(string_literal) (char_literal)] @is.text
(raw_string_literal) @is.raw
[(integer_literal) (float_literal)] @is.number
[(identifier) (field_identifier) (type_identifier)] @is.name
[(binary_expression operator: ["+" "-" "*" "/"]) (unary_expression "-")] @is.operation
(parenthesized_expression) @is.wrapper
((macro_invocation macro: (_) @_name) @is.untelling
  (#any-of? @_name "panic" "write" "writeln" "format" "unreachable" "bail" "anyhow"))
