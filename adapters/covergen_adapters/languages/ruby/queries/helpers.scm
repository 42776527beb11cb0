(assignment left: (constant) @name) @helper
((class name: (constant) @name) @helper (#not-match? @name "(Test|Spec)$"))

; The methods of a fake are for the code under test to call, so only a test class's count.
(program (method name: (_) @name) @helper)
(class
  name: (_) @_class
  body: (body_statement (method name: (_) @name) @helper)
  (#match? @_class "(^|::)Test|(Test|Spec)$")
  (#not-match? @name "^(initialize|run|name|around|(before_|after_)?(setup|teardown))$"))
(call
  method: (_) @_group
  block: (do_block body: (body_statement (method name: (_) @name) @helper))
  (#any-of? @_group "describe" "context"))

((call method: (_) @_call arguments: (argument_list . (simple_symbol) @name)) @helper
  (#eq? @_call "let"))
