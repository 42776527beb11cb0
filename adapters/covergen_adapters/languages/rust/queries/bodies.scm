; A body that fails outright is meant never to run. A table is not worth a build.
([
  (while_expression body: (block) @body)
  (if_expression consequence: (block) @body)
  (else_clause (block) @body)
]
  (#match? @body "\\bassert\\w*!")
  (#not-match? @body "\\bassert!\\(false"))

((for_expression value: (_) @_items body: (block) @body)
  (#match? @body "\\b(assert\\w*|ensure)!|\\bif\\b.*\\b(return Err\\(|bail!)")
  (#not-match? @body "\\bassert!\\(false")
  (#not-origin-match? @_items "^&?(vec!)?(\\[[^\\]]|\\d)"))
