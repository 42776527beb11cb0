(import_declaration) @unpinned
(type_declaration) @unpinned
(field_declaration_list) @unpinned
(array_type length: (_) @unpinned)

; Log calls, on a package, a variable, a field or a chain.
((expression_statement (call_expression function: (selector_expression) @_callee)) @unpinned
  (#match? @_callee "\\.(Print|Debug|Info|Warn|Error|Trace|Fatal|Log|Msg|Send)\\w*$")
  (#origin-match? @_callee "^[*&]?(\\w+(\\(\\))?\\.)*([sgk]?log|zerolog|logrus|zap|\\w*[lL]ogger\\w*|Log)[.({]"))

((expression_statement (call_expression function: (_) @_callee)) @unpinned
  (#match? @_callee "^(print|println|(\\w+\\.)*([lL]ogf|[dD]ebugf|[tT]racef))$"))

; Capacities change no result.
((call_expression
  function: (identifier) @_make
  arguments: (argument_list . (_) . (_) . (_) @unpinned))
  (#eq? @_make "make"))

((call_expression
  function: (identifier) @_make
  arguments: (argument_list . (map_type) . (_) @unpinned))
  (#eq? @_make "make"))

; Nor do locks, pauses and buffer sizes, in any way that a sound test could pin.
((expression_statement (call_expression function: (selector_expression) @_callee)) @unpinned
  (#match? @_callee "(\\.(R?Lock|R?Unlock|Grow)|^time\\.Sleep|^runtime\\.\\w+)$"))
((expression_statement (call_expression function: (selector_expression) @_callee)) @unpinned
  (#origin-match? @_callee "(\\.wg|[wW]aitGroup(\\{\\}|\\))?)\\.(Add|Done|Wait)$"))
