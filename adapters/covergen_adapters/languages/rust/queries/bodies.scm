; A body that fails outright is meant never to run. A table is not worth a build.
([
  (for_expression body: (block) @body)
  (while_expression body: (block) @body)
  (if_expression consequence: (block) @body)
  (else_clause (block) @body)
] @_whole
  (#match? @body "\\bassert\\w*!")
  (#not-match? @body "\\bassert!\\(false")
  (#not-match? @_whole "^for [^\n]* in &?(\\[|\\d|\\w*(cases|table|CASES)\\b)"))
