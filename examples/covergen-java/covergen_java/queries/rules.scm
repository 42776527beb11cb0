((method_invocation object: (_) @_on name: (_) @_name) @no-sleep
  (#match? @_on "^(Thread|TimeUnit\\.\\w+)$")
  (#eq? @_name "sleep"))

((method_invocation) @no-real-clock
  (#match? @no-real-clock "^(System\\.(currentTimeMillis|nanoTime)|(Instant|(Local|Zoned|Offset)\\w+)\\.now)\\(\\)$"))

([(marker_annotation name: (_) @_mark) (annotation name: (_) @_mark)] @no-skipped-tests
  (#eq? @_mark "Disabled"))

((method_invocation name: (_) @_name) @no-skipped-tests
  (#any-of? @_name "assumeTrue" "assumeFalse"))

((annotation name: (_) @_mark) @no-os-specific
  (#any-of? @_mark "EnabledOnOs" "DisabledOnOs"))
