(program
  (call !receiver method: (identifier) @_method arguments: (argument_list (_))) @import
  (#any-of? @_method "require" "require_relative"))
