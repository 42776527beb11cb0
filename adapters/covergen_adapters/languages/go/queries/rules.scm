((call_expression function: (_) @_callee arguments: (_) @_arguments) @no-sleep
  (#eq? @_callee "time.Sleep")
  (#not-eq? @_arguments "(0)"))

; Waiting on a timer alone is a sleep. As one arm of a select it only guards against a hang.
((expression_statement (unary_expression operand: (call_expression function: (_) @_callee))) @no-sleep
  (#eq? @_callee "time.After"))

((for_statement . (_) @_header . body: (_)) @no-deadline-poll
  (#match? @_header "\\btime\\.(Now|Since|Until)\\("))

((call_expression function: (_) @_callee) @no-deadline-poll
  (#match? @_callee "^(assert|require)\\.(Eventually|Never)\\w*$"))

((call_expression function: (_) @_callee) @no-real-clock
  (#match? @_callee "^time\\.(Now|Since|Until)$"))

; Inside a synctest bubble the clock is fake.
((call_expression function: (_) @_callee) @no-sleep.excused @no-real-clock.excused @no-deadline-poll.excused
  (#match? @_callee "^synctest\\.(Test|Run)$"))

((selector_expression) @no-os-specific
  (#match? @no-os-specific "^runtime\\.(GOOS|GOARCH)$"))

((call_expression
  function: (_) @_callee
  arguments: (argument_list . (interpreted_string_literal) @_path)) @no-os-specific
  (#match? @_callee "^(os|ioutil)\\.(Open|OpenFile|Create|ReadFile|WriteFile|ReadDir|Mkdir|MkdirAll)$")
  (#match? @_path "^\"(/(tmp|proc|sys|etc|dev|var|usr)\\b|[A-Za-z]:\\\\)"))

((call_expression
  function: (_) @_callee
  arguments: (argument_list . (interpreted_string_literal) @_url)) @no-real-network
  (#match? @_callee "^http\\.(DefaultClient\\.)?(Get|Head|Post|PostForm)$")
  (#match? @_url "^\"https?://[^\"]")
  (#not-match? @_url "^\"https?://(localhost|127\\.|\\[::1\\])"))

((call_expression
  function: (_) @_callee
  arguments: (argument_list . (_) . (interpreted_string_literal) @_address)) @no-real-network
  (#match? @_callee "^(net|tls)\\.Dial(Timeout)?$")
  (#match? @_address "^\"[^\":/][^\"]*:\\w+\"$")
  (#not-match? @_address "^\"(localhost|127\\.|\\[::1\\])"))

((call_expression
  function: (_) @_callee
  arguments: (argument_list . (interpreted_string_literal) @_host)) @no-real-network
  (#match? @_callee "^net\\.Lookup(Host|IP|MX|TXT|CNAME|NS)$")
  (#not-match? @_host "^\"(localhost|127\\.)"))

((call_expression function: (_) @_callee) @no-skipped-tests
  (#match? @_callee "\\.Skip(f|Now)?$")
  (#origin-match? @_callee "^(\\*?\\w+\\.(TB?|F)|.*\\.T\\(\\))\\.\\w+$"))

; Ginkgo: a pending spec never runs, and a focused one stops the others.
((call_expression function: (_) @_callee) @no-skipped-tests
  (#match? @_callee "^(ginkgo\\.)?(Skip|[FPX](It|Specify|Describe|Context|When|DescribeTable|Entry))$"))
