; A body that fails outright is meant never to run.
([
  (for_statement body: (block) @body)
  (while_statement body: (block) @body)
  (if_statement consequence: (block) @body)
  (elif_clause consequence: (block) @body)
  (else_clause body: (block) @body)
  (except_clause (block) @body)
]
  (#not-match? @body "\\bfail\\(|\\braise\\b|\\bassert ?(False|0)\\b"))
