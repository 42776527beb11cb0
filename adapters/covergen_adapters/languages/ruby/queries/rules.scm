((call !receiver method: (identifier) @_method arguments: (argument_list . (_) @_time)) @no-sleep
  (#eq? @_method "sleep")
  (#not-match? @_time "^0(\\.0+)?$"))
((call receiver: (constant) @_kernel method: (identifier) @_method arguments: (argument_list . (_) @_time)) @no-sleep
  (#eq? @_kernel "Kernel")
  (#eq? @_method "sleep")
  (#not-match? @_time "^0(\\.0+)?$"))

([(while condition: (_) @_until) (until condition: (_) @_until)
  (while_modifier condition: (_) @_until) (until_modifier condition: (_) @_until)] @no-deadline-poll
  (#match? @_until "Time\\.(now|current)|clock_gettime"))
((call method: (identifier) @_method block: (_) @_body) @no-deadline-poll
  (#eq? @_method "loop")
  (#match? @_body "(?s)\\b(if|unless)\\b.*(Time\\.(now|current)|clock_gettime)"))

((constant) @no-os-specific (#eq? @no-os-specific "RUBY_PLATFORM"))
((call) @no-os-specific (#match? @no-os-specific "^(Gem\\.win_platform|OS\\.(windows|mac|linux))\\?$"))
((element_reference) @no-os-specific (#match? @no-os-specific "^RbConfig::CONFIG\\[.(host|target)_os.\\]$"))
((call method: (identifier) @_method arguments: (argument_list . (string) @_name)) @no-os-specific.excused
  (#eq? @_method "stub_const")
  (#match? @_name "RUBY_PLATFORM|RbConfig"))

((call receiver: (_) @_client method: (identifier) @_method arguments: (argument_list . (_) @_address)) @no-real-network
  (#match? @_client "^(::)?(Net::HTTP|Faraday|HTTParty|HTTPX?|RestClient|Excon|TCPSocket|Socket|URI)$")
  (#any-of? @_method "get" "get_response" "post" "post_form" "put" "patch" "delete" "head" "start" "open" "tcp")
  (#match? @_address "[\"'](https?://)?[\\w-]+\\.[\\w-]+")
  (#not-match? @_address "localhost|127\\.0\\.0\\.1|0\\.0\\.0\\.0"))
((call receiver: (constant) @_client arguments: (argument_list . (string) @_address)) @no-real-network
  (#eq? @_client "TCPSocket")
  (#not-match? @_address "localhost|127\\.0\\.0\\.1|::1|#\\{"))
((constant) @no-real-network.excused (#any-of? @no-real-network.excused "WebMock" "VCR"))
((identifier) @no-real-network.excused (#eq? @no-real-network.excused "stub_request"))
((call method: (identifier) @_method arguments: (argument_list . (_) @_client)) @no-real-network.excused
  (#any-of? @_method "allow" "expect")
  (#match? @_client "^(::)?(Net::HTTP|Faraday|HTTParty|HTTPX?|RestClient|Excon|TCPSocket|Socket|URI)$"))

((call) @no-real-clock
  (#match? @no-real-clock "^(::)?((Time|Date|DateTime)(\\.zone)?\\.(now|today|current)|Time\\.new)$"))
((constant) @no-real-clock.excused (#eq? @no-real-clock.excused "Timecop"))
((identifier) @no-real-clock.excused (#any-of? @no-real-clock.excused "travel_to" "freeze_time"))
((call method: (identifier) @_method arguments: (argument_list . (constant) @_class)) @no-real-clock.excused
  (#any-of? @_method "allow" "expect")
  (#any-of? @_class "Time" "Date" "DateTime"))

((call !receiver method: (identifier) @_method) @no-skipped-tests
  (#any-of? @_method
    "skip" "pending" "xit" "xspecify" "xexample" "xscenario" "xdescribe" "xcontext" "xfeature"
    "fit" "fspecify" "fexample" "fscenario" "fdescribe" "fcontext"))
((call receiver: (constant) @_rspec method: (identifier) @_method) @no-skipped-tests
  (#eq? @_rspec "RSpec")
  (#any-of? @_method "xdescribe" "fdescribe"))
; A bare `skip` or `pending` that opens an example. Elsewhere it may be a `let` of that name.
((call method: (identifier) @_method block: (_ body: (_ . (identifier) @no-skipped-tests)))
  (#any-of? @_method "it" "specify" "example" "scenario" "before")
  (#any-of? @no-skipped-tests "skip" "pending"))
((call method: (identifier) @_method arguments: (argument_list (_) . [(simple_symbol) (pair)] @no-skipped-tests))
  (#any-of? @_method "it" "specify" "example" "scenario" "describe" "context" "feature")
  (#match? @no-skipped-tests "^:?(skip|pending|focus)($|:| )")
  (#not-match? @no-skipped-tests "(false|nil)$"))
((call !receiver method: (identifier) @_method arguments: (argument_list . (string)) !block) @no-skipped-tests
  (#any-of? @_method "it" "specify")
  (#not-match? @no-skipped-tests "&\\w"))

; Trying again until a check passes is polling too.
((rescue exceptions: (_) @_caught body: (_) @_handler) @no-deadline-poll
  (#match? @_caught "\\b(ExpectationNotMetError|Exception)\\b")
  (#match? @_handler "\\b(retry|next)\\b"))
