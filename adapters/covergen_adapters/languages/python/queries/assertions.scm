(assert_statement) @assert

((call function: [(identifier) @name (attribute attribute: (identifier) @name)]) @call
  (#match? @name "^(assert[A-Z_].*|raises|warns|deprecated_call)$"))
