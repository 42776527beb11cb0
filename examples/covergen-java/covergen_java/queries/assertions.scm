((method_invocation name: (identifier) @name) @assertion
  (#match? @name "^(assert[A-Z]\\w*|fail|verify\\w*)$"))

((method_invocation name: (identifier) @_name) @vague
  (#any-of? @_name "assertNotNull" "assertDoesNotThrow" "assertInstanceOf"))

((method_invocation name: (identifier) @_name arguments: (_ . [(true) (false)] .)) @constant
  (#any-of? @_name "assertTrue" "assertFalse"))
