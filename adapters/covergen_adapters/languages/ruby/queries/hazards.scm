((call) @shared (#match? @shared "^Dir\\.(tmpdir|home)$"))

([(call) (global_variable)] @pid (#any-of? @pid "Process.pid" "$$" "$PID"))
