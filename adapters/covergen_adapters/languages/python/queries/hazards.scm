((call function: (_) @_callee) @shared (#match? @_callee "(^|\\.)(gettempdir|expanduser|Path\\.home)$"))

((call function: (_) @_callee) @pid (#match? @_callee "^(os\\.)?getpid$"))

; The order of a set of strings, and a string's hash, differ from one process to the next.
[(set) (set_comprehension)] @seeded
((identifier) @seeded
  (#any-of? @seeded "set" "frozenset" "hash" "union" "intersection" "difference" "symmetric_difference"))
((binary_operator (call function: (attribute attribute: (_) @_view))) @seeded (#any-of? @_view "keys" "items"))

((identifier) @zone
  (#match? @zone "^(date|datetime|localtime|mktime|ctime|strftime|astimezone|(from)?timestamp|tzlocal)$"))

((call function: (_) @_callee) @identifier (#match? @_callee "(^|\\.)(uuid[147]|token_(hex|urlsafe))$"))
