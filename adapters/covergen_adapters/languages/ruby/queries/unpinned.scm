; Log calls.
((call receiver: (_) @_logger method: (identifier) @_level) @unpinned
  (#match? @_logger "(?i)(^|[^a-z])log(ger)?$")
  (#any-of? @_level "trace" "debug" "info" "warn" "error" "fatal" "unknown" "add" "log"))

; Loading, declarations, Sorbet's types and debugging.
((call !receiver method: (identifier) @_method) @unpinned
  (#any-of? @_method
    "require" "require_relative" "autoload" "gem" "include" "extend" "prepend" "using"
    "attr_reader" "attr_writer" "attr_accessor" "private_constant" "alias_method" "sig" "sleep"))
((call receiver: (identifier) @_binding method: (identifier) @_method) @unpinned
  (#eq? @_binding "binding")
  (#any-of? @_method "pry" "irb" "break"))
((call receiver: (constant) @_sorbet method: (identifier) @_method) @unpinned
  (#eq? @_sorbet "T")
  (#any-of? @_method "absurd" "bind" "type_alias" "reveal_type"))
