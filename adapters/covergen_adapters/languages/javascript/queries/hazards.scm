((call_expression function: (_) @_callee) @shared (#match? @_callee "^(os\\.)?(tmpdir|homedir)$"))
; A folder from mkdtemp is new each time.
((call_expression function: (_) @_callee) @shared.excused (#match? @_callee "mkdtemp(Sync)?$"))

((member_expression) @pid (#eq? @pid "process.pid"))

((call_expression function: (member_expression property: (_) @_method) arguments: (_) @_given) @locale
  (#match? @_method "^toLocale")
  (#match? @_given "^\\(\\s*(\\)|undefined|\\[\\])"))
([(new_expression constructor: (_) @_class arguments: (_) @_given)
  (call_expression function: (_) @_class arguments: (_) @_given)] @locale
  (#match? @_class "^Intl\\.")
  (#not-match? @_given "^\\(\\s*[\"'`]"))

((identifier) @zone (#any-of? @zone "Date" "Temporal" "DateTime" "dayjs" "moment"))

((call_expression function: (_) @_callee) @identifier
  (#match? @_callee "^((crypto\\.)?randomUUID|uuid(v4)?|nanoid)$"))
