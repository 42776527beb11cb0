((call) @shared (#match? @shared "^Dir\\.(tmpdir|home)$"))

([(call) (global_variable)] @pid (#any-of? @pid "Process.pid" "$$" "$PID"))

((constant) @zone (#any-of? @zone "Time" "Date" "DateTime"))

((call method: (_) @_name) @seeded (#any-of? @_name "hash" "object_id"))

((call) @identifier (#match? @identifier "^SecureRandom\\.(uuid|hex|base58|urlsafe_base64)\\b"))
