; Log calls. A variable counts by what it was made from, and a parameter (`_`) by the method.
((call receiver: (_) @_logger method: (identifier) @_level) @unpinned
  (#any-of? @_level "trace" "debug" "info" "warn" "error" "fatal" "unknown" "add" "log")
  (#origin-match? @_logger "(?i)(^|[^a-z])log(ger)?(\\.new\\b.*)?$"))
((call receiver: (identifier) @_logger method: (identifier) @_level) @unpinned
  (#any-of? @_level "trace" "debug" "info")
  (#origin-eq? @_logger "_"))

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
