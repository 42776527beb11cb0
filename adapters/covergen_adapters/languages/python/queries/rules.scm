; A sleep of zero only yields, and a patched one takes no time.
((call function: (_) @_callee arguments: (_) @_time) @no-sleep
  (#match? @_callee "^((time|asyncio|trio|anyio|gevent)\\.)?sleep$")
  (#not-match? @_time "^\\(0(\\.0*)?\\)$"))
((call function: (_) @_callee arguments: (_) @_what) @no-sleep.excused
  (#match? @_callee "(setattr|patch|patch\\.object)$")
  (#match? @_what "[\"'.]sleep[\"']"))
(module (function_definition name: (identifier) @no-sleep.excused (#eq? @no-sleep.excused "sleep")))

((while_statement condition: (_) @_condition) @no-deadline-poll
  (#match? @_condition "\\b(time\\.(time|monotonic|perf_counter)(_ns)?|datetime\\.(now|utcnow)|loop\\.time)\\("))

((call function: (_) @_callee) @no-real-clock
  (#match? @_callee "^(time\\.(time|monotonic|perf_counter)(_ns)?|((dt|datetime)\\.)?(datetime\\.(now|utcnow|today)|date\\.today))$"))
((identifier) @no-real-clock.excused
  (#any-of? @no-real-clock.excused "freeze_time" "freezer" "time_machine"))
((call function: (_) @_callee arguments: (_) @_what) @no-real-clock.excused
  (#match? @_callee "(setattr|patch|patch\\.object)$")
  (#match? @_what "[\"'.](time|time_ns|monotonic|perf_counter|datetime|date)[\"']"))

; Asking which system this is. Faking the answer is fine.
([(if_statement condition: (_) @no-os-specific)
  (conditional_expression "if" . (_) @no-os-specific)
  (decorator (call function: (_) @_mark arguments: (_) @no-os-specific (#match? @_mark "skip")))]
  (#match? @no-os-specific "\\b(sys\\.platform|os\\.name|platform\\.system)\\b"))
((call function: (_) @_callee arguments: (argument_list . (string) @_path)) @no-os-specific
  (#match? @_callee "^(open|os\\.(listdir|stat|scandir))$")
  (#match? @_path "^[rb]?[\"'](/(proc|sys|etc)/|[A-Z]:\\\\)"))

((call function: (_) @_callee arguments: (_) @_where) @no-real-network
  (#match? @_callee "^((requests|httpx)\\.(get|post|put|patch|delete|head|request)|(.*\\.)?(urlopen|urlretrieve|create_connection|HTTPS?Connection)|socket\\.(gethostbyname|getaddrinfo))$")
  (#match? @_where "^[(\\s]*f?[\"'](https?://)?[A-Za-z0-9-]+\\.[A-Za-z0-9]")
  (#not-match? @_where "127\\.0\\.0\\.|0\\.0\\.0\\.0|localhost"))
((identifier) @no-real-network.excused
  (#any-of? @no-real-network.excused "respx" "respx_mock" "requests_mock" "httpx_mock" "httpretty"))
((identifier) @no-real-network.excused
  (#any-of? @no-real-network.excused "responses" "vcr")
  (#origin-any-of? @no-real-network.excused "responses" "vcr"))
((call function: (_) @_callee arguments: (_) @_what) @no-real-network.excused
  (#match? @_callee "(setattr|patch|patch\\.object)$")
  (#match? @_what "requests|httpx|urlopen|socket"))

((attribute) @no-skipped-tests
  (#match? @no-skipped-tests "^((pytest\\.)?mark\\.(skip|skipif|xfail)|pytest\\.(skip|xfail|importorskip)|unittest\\.(skip|skipIf|skipUnless|expectedFailure|SkipTest)|self\\.skipTest)$"))
((decorator) @no-skipped-tests
  (#match? @no-skipped-tests "^@(skip|skipIf|skipUnless|expectedFailure)\\b"))

; Trying again until a check passes is polling too.
((_ body: (block (try_statement
    body: (block [(return_statement) (break_statement)])
    (except_clause) @_handler))) @no-deadline-poll
  (#match? @no-deadline-poll "^(for|while)\\b")
  (#match? @_handler "^except(:|\\b[^:]*\\b(AssertionError|(Base)?Exception)\\b)")
  (#not-match? @_handler "^[^:]*:\\s*(raise|pytest\\.fail)\\b"))
