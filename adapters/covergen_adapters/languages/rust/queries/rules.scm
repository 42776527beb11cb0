; A macro's arguments are bare tokens, so calls that may sit in one are matched in both forms.

((call_expression
   function: [(identifier) (scoped_identifier)] @_function
   arguments: (arguments) @_time) @no-sleep
 (#match? @_function "^((std::)?thread::|(tokio::)?time::|(async_std::)?task::)?(sleep|sleep_ms|sleep_until|park_timeout)$")
 (#not-match? @_time "ZERO|\\(0\\)"))

((attribute) @no-sleep.excused (#match? @no-sleep.excused "start_paused\\s*=\\s*true"))
((call_expression function: (scoped_identifier) @no-sleep.excused)
 (#match? @no-sleep.excused "time::pause$"))
((function_item name: (identifier) @no-sleep.excused) (#eq? @no-sleep.excused "sleep"))

((while_expression condition: (_) @_condition) @no-deadline-poll
 (#match? @_condition "\\.elapsed\\(\\)|(Instant|SystemTime)::now\\(\\)"))
((loop_expression body: (_) @_body) @no-deadline-poll
 (#match? @_body "(\\.elapsed\\(\\)|(Instant|SystemTime)::now\\(\\))\\s*[<>]"))

; `Instant::now()` alone is the only way to make an instant, and is fine as a fixed origin.
((call_expression function: (scoped_identifier) @_function) @no-real-clock
 (#match? @_function "(^|::)(SystemTime|Utc|Local|Zoned|Timestamp|OffsetDateTime)::(now|now_utc|now_local|today)$"))
((token_tree (identifier) @no-real-clock . "::" . (identifier) @_function)
 (#match? @no-real-clock "^(SystemTime|Utc|Local|Zoned|Timestamp|OffsetDateTime)$")
 (#match? @_function "^(now|now_utc|now_local|today)$"))

((call_expression function: (_) @_function arguments: (arguments . (string_literal) @_address)) @no-real-network
 (#match? @_function "^(.*::)?(TcpStream::connect|lookup_host|(reqwest|blocking|ureq|isahc|surf|minreq|attohttpc)::(get|post|put|delete|head))$")
 (#not-match? @_address "localhost|127\\.0\\.0\\.1|\\[::1\\]"))

((attribute (identifier) @_name arguments: (token_tree) @_condition) @no-os-specific
 (#eq? @_name "cfg")
 (#match? @_condition "\\b(unix|windows|target_os|target_family)\\b"))
((macro_invocation macro: (identifier) @_name (token_tree) @_condition) @no-os-specific
 (#eq? @_name "cfg")
 (#match? @_condition "\\b(unix|windows|target_os|target_family)\\b"))
((scoped_identifier) @no-os-specific
 (#match? @no-os-specific "^(std::)?(os::(unix|windows|linux|macos)|env::consts::(OS|FAMILY))$"))

((attribute . (identifier) @_name) @no-skipped-tests (#eq? @_name "ignore"))
((attribute (identifier) @_name arguments: (token_tree (identifier) @_applied)) @no-skipped-tests
 (#eq? @_name "cfg_attr")
 (#eq? @_applied "ignore"))
