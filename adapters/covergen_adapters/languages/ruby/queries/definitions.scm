((method name: (identifier) @name) @constructor (#eq? @name "initialize"))
(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
((call
  method: (identifier) @_define
  arguments: (argument_list . [(simple_symbol) (string)] @name)
  block: (_)) @function
  (#any-of? @_define "define_method" "define_singleton_method"))

(class name: [(constant) @name (scope_resolution name: (constant) @name)]) @class
(module name: [(constant) @name (scope_resolution name: (constant) @name)]) @class

; Point = Struct.new(:x, :y) do ... end
((assignment left: (constant) @name right: (call receiver: (constant) @_maker block: (_))) @class
  (#any-of? @_maker "Struct" "Data" "Class" "Module"))
(assignment left: (constant) @name) @constant
