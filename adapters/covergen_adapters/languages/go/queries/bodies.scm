; An `if` is itself the check, so only what holds one counts. A table is not worth a build.
((for_statement body: (block) @body) @_loop
  (#match? @body "\\bif\\b|\\b(assert|require)\\.")
  (#not-match? @_loop "^for [^\n]*range (\\[|map\\[|\\w*([tT]ests|[cC]ases|[tT]able)\\b)"))

(if_statement consequence: (block (statement_list . (if_statement) .)) @body)
