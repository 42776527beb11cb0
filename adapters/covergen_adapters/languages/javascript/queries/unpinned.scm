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
; A variable counts by what it was made from, and a plain parameter (`_`) by the method.
([(call_expression function: (_) @_callee)
  (expression_statement (call_expression function: (_) @_callee))] @unpinned
  (#match? @_callee "\\.(trace|debug|verbose|info|log|warn|warning|error|fatal)$")
  (#origin-match? @_callee "^_\\.(trace|debug|verbose|info)$|(^|[._#/ \"'])([lL]og|\\w*[lL]ogg(er|ing)\\w*|loglevel|pino|winston|bunyan|consola)([\"'(].*|\\.child\\(.*)?\\??\\.\\w+$"))
([(call_expression function: (_) @_callee)
  (expression_statement (call_expression function: (_) @_callee))] @unpinned
  (#origin-match? @_callee "^(console\\.\\w+|((\\w+\\.)?debuglog|(create)?[dD]ebug)(\\(.*\\))?|require\\(.debug.\\)\\(.*\\)|(assert|require\\(.(node:)?assert(/strict)?.\\))(\\.\\w+)?)$"))
((call_expression function: (identifier) @_callee) @unpinned (#eq? @_callee "Symbol"))
