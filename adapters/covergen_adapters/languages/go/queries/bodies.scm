; An `if` is itself the check, so only what holds one counts. A table is not worth a build.
((for_statement (range_clause right: (_) @_items) body: (block) @body)
  (#match? @body "\\bif\\b|\\b(assert|require)\\.")
  (#not-origin-match? @_items "(?s)^(\\[|map\\[).*[^{]\\}$"))
((for_statement body: (block) @body) @_loop
  (#match? @body "\\bif\\b|\\b(assert|require)\\.")
  (#not-match? @_loop "^for[^{]*\\brange\\b"))

(if_statement consequence: (block (statement_list . (if_statement) .)) @body)
