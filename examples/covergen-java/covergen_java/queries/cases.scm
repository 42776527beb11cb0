(class_declaration name: (identifier) @name body: (class_body) @body) @group

((method_declaration
  (modifiers [(marker_annotation name: (_) @_mark) (annotation name: (_) @_mark)])
  name: (identifier) @name) @case
  (#match? @_mark "(^|\\.)(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)$"))

((method_declaration
  (modifiers (marker_annotation name: (_) @_mark))
  name: (identifier) @name) @setup
  (#match? @_mark "(^|\\.)(Before|After)(Each|All)$"))
