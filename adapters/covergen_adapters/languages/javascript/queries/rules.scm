; Waiting for a timer. A delay of zero only yields, and a timer that runs code is not a wait.
; The origin `_` is a parameter, such as a promise's `resolve`.
((call_expression
  function: (_) @_callee
  arguments: (arguments . (_) @_callback . (_) @_delay)) @no-sleep
  (#match? @_callee "^((globalThis|window|global)\\.)?setTimeout$")
  (#origin-eq? @_callback "_")
  (#not-eq? @_delay "0"))
((call_expression
  function: (_) @_callee
  arguments: (arguments
    . (arrow_function body: (call_expression function: (_) @_callback arguments: (_) @_given))
    . (_) @_delay)) @no-sleep
  (#match? @_callee "^((globalThis|window|global)\\.)?setTimeout$")
  (#origin-eq? @_callback "_")
  (#any-of? @_given "()" "(undefined)")
  (#not-eq? @_delay "0"))
((await_expression
  (call_expression function: (_) @_callee arguments: (arguments . (number) @_delay))) @no-sleep
  (#match? @_callee "^(Bun\\.sleep|(timers\\.)?setTimeout|scheduler\\.wait)$")
  (#not-eq? @_delay "0"))
((call_expression function: (_) @_callee) @no-sleep
  (#match? @_callee "^(Bun\\.sleepSync|Atomics\\.wait)$"))

((while_statement condition: (_) @no-deadline-poll)
  (#match? @no-deadline-poll "\\b(Date\\.now|performance\\.now|new Date|hrtime)\\b"))
((do_statement condition: (_) @no-deadline-poll)
  (#match? @no-deadline-poll "\\b(Date\\.now|performance\\.now|new Date|hrtime)\\b"))

((call_expression) @no-real-clock
  (#match? @no-real-clock "^(Date\\.now|performance\\.now|process\\.hrtime(\\.bigint)?)\\(\\)$"))
((new_expression) @no-real-clock (#match? @no-real-clock "^new Date(\\(\\))?$"))

((call_expression function: (_) @_callee) @no-sleep.excused @no-real-clock.excused
  (#match? @_callee "(useFakeTimers|timers\\.enable|FakeTimers\\.install)$"))
((call_expression) @no-real-clock.excused
  (#match? @no-real-clock.excused "^(\\w+\\.)*(setSystemTime\\(|(spyOn|method|stub)\\((Date|performance)\\b)"))

; Branching on the platform, unless the test sets it.
((binary_expression (_) @_subject) @no-os-specific
  (#match? @_subject "^(process\\.platform|os\\.(platform|type)\\(\\))$"))
((call_expression function: (_) @_callee arguments: (arguments . (string) @_path)) @no-os-specific
  (#match? @_callee "^(fs\\.(promises\\.)?|Bun\\.)?(readFile|writeFile|readdir|mkdir|mkdtemp|file|write)(Sync)?$")
  (#match? @_path "^.(/(proc|sys|dev|etc|tmp|usr|var)/|[A-Z]:\\\\)"))
((call_expression) @no-os-specific.excused
  (#match? @no-os-specific.excused "^[\\w.]+\\(\\s*(process|os),\\s*.platform"))

((call_expression
  function: (_) @_callee
  arguments: (arguments . [(string) (template_string)] @_address)) @no-real-network
  (#match? @_callee "^((globalThis\\.)?fetch|(axios|got|ky)(\\s*\\.(get|post|put|patch|delete|head))?|https?\\s*\\.(get|request))$")
  (#match? @_address "^.https?://[^$]")
  (#not-match? @_address "^.https?://(localhost|127\\.|\\[::1\\])"))
((new_expression constructor: (_) @_class arguments: (arguments . (string) @_address)) @no-real-network
  (#match? @_class "^(WebSocket|EventSource)$")
  (#not-match? @_address "://(localhost|127\\.|\\[::1\\])"))
((call_expression) @no-real-network.excused
  (#match? @no-real-network.excused "^(nock\\(|setupServer\\(|[\\w.]*(stubGlobal|spyOn|method)\\([^)]*fetch|(vi|jest)\\.mock\\(.(axios|got|ky|node-fetch))"))
((assignment_expression left: (_) @_target) @no-real-network.excused
  (#match? @_target "\\.fetch$"))

((call_expression function: (_) @_callee) @no-skipped-tests
  (#match? @_callee "^((it|test|describe|suite|context)(\\.\\w+)*\\.(skip|only|todo|fails|failing|skipIf|todoIf|failingIf|runIf|if)(\\.\\w+)*|xit|xtest|xdescribe|fdescribe)$"))
; The same through the context that a test's function is given.
((call_expression function: (member_expression) @_callee) @no-skipped-tests
  (#match? @_callee "^\\w+\\.(skip|todo)$")
  (#origin-match? @_callee "^(_|\\w*Context)\\."))
((call_expression function: (_) @_callee arguments: (arguments . (string) . (arrow_function))) @no-skipped-tests
  (#eq? @_callee "fit"))
((call_expression
  function: (_) @_callee
  arguments: (arguments (object (pair key: (_) @_option value: (_) @_value) @no-skipped-tests)))
  (#match? @_callee "^(it|describe|suite|(\\w+\\.)?test)$")
  (#match? @_option "^(skip|only|todo|fails|expectFailure)$")
  (#not-eq? @_value "false"))

; Trying again until nothing is thrown is polling too.
((_ body: (statement_block (try_statement
    body: (statement_block [(return_statement) (break_statement)])
    handler: (catch_clause body: (_) @_catch)))) @no-deadline-poll
  (#match? @no-deadline-poll "^(for|while|do)\\b")
  (#not-match? @_catch "^\\{\\s*throw\\b|\\b(expect|assert)\\b"))
