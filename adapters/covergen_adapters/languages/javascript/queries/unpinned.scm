[
  (type_annotation)
  (type_arguments)
  (type_parameters)
  (literal_type)
  (type_alias_declaration)
  (interface_declaration)
  (enum_declaration)
  (ambient_declaration)
  (import_statement)
  (decorator)
] @unpinned

; Logs, debugging aids and assertions. The whole statement, so that it is not removed either.
((call_expression function: (_) @_callee) @unpinned
  (#match? @_callee "^(console\\.\\w+|(.*[._#])?([lL]og|\\w*[lL]ogger)\\??\\.(trace|debug|verbose|info|log|warn|warning|error|fatal)|debug|debuglog|assert(\\.\\w+)?|Symbol)$"))
((expression_statement (call_expression function: (_) @_callee)) @unpinned
  (#match? @_callee "^(console\\.\\w+|(.*[._#])?([lL]og|\\w*[lL]ogger)\\??\\.(trace|debug|verbose|info|log|warn|warning|error|fatal)|debug|debuglog|assert(\\.\\w+)?)$"))
