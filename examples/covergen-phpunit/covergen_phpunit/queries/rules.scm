((function_call_expression function: (_) @_name) @no-sleep
  (#match? @_name "^\\\\?(u?sleep|time_nanosleep|time_sleep_until)$"))

((function_call_expression function: (_) @_name) @no-real-clock
  (#match? @_name "^\\\\?(micro|hr)?time$"))

((function_call_expression function: (_) @_name) @no-real-network
  (#match? @_name "^\\\\?(curl_exec|fsockopen)$"))

([(member_call_expression name: (name) @_name) (scoped_call_expression name: (name) @_name)] @no-skipped-tests
  (#any-of? @_name "markTestSkipped" "markTestIncomplete"))

((name) @no-os-specific (#any-of? @no-os-specific "PHP_OS" "PHP_OS_FAMILY"))
