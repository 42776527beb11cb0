([
  (member_call_expression name: (name) @name)
  (scoped_call_expression name: (name) @name)
  (function_call_expression function: (name) @name)
] @assertion
  (#match? @name "^(assert[A-Z]\\w*|expect(Exception|Output)\\w*|expects|fail)$"))

([
  (member_call_expression name: (name) @_name)
  (scoped_call_expression name: (name) @_name)
  (function_call_expression function: (name) @_name)
] @vague
  (#match? @_name "^assert(NotNull|NotEmpty|NotFalse|InstanceOf|Is(Array|Bool|Float|Int|Object|String))$"))

([(member_call_expression) (scoped_call_expression) (function_call_expression)] @constant
  (#match? @constant "(?i)^(\\$this->|\\w+::)?assert(True\\(true|False\\(false)[,)]"))
