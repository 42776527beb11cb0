; A body that fails outright is meant never to run.
([
  (if consequence: (then) @body)
  (unless consequence: (then) @body)
  (rescue body: (then) @body)
  (else) @body
  (do) @body
]
  (#not-match? @body "\\b(fail|raise)\\b|\\bexpect\\((true|false)\\)"))

(call
  method: (identifier) @_method
  block: (_ body: (_) @body)
  (#match? @_method "^(each\\w*|times)$")
  (#match? @body "\\bexpect\\b"))
