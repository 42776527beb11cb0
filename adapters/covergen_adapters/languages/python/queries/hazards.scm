((call function: (_) @_callee) @shared (#match? @_callee "(^|\\.)(gettempdir|expanduser|Path\\.home)$"))

((call function: (_) @_callee) @pid (#match? @_callee "^(os\\.)?getpid$"))
