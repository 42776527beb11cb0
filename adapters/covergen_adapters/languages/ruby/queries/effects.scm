((call receiver: [(constant) (scope_resolution)] @_class) @network
  (#match? @_class "^(::)?(Net::\\w+|Faraday|HTTParty|HTTPX?|RestClient|Excon|Typhoeus|(TCP|UDP)?Socket)$"))
((call receiver: [(constant) (scope_resolution)] @_class) @database
  (#match? @_class "^(::)?(ActiveRecord::Base|Sequel|PG|Mysql2::Client|SQLite3::Database|Redis|Mongo::Client)$"))
((call) @clock (#match? @clock "^(::)?(Time|Date|DateTime)(\\.zone)?\\.(now|today|current)$"))
((call method: (identifier) @_method) @clock (#any-of? @_method "sleep" "clock_gettime"))
(subshell) @process
((call !receiver method: (identifier) @_method) @process (#any-of? @_method "system" "spawn" "exec" "fork"))
((call receiver: (constant) @_class) @process (#any-of? @_class "Open3" "PTY"))
((call receiver: (constant) @_class method: (identifier) @_method) @files
  (#any-of? @_class "File" "FileUtils" "Dir" "IO")
  (#not-any-of? @_method "join" "basename" "dirname" "extname" "expand_path"))
((call receiver: (constant) @_class) @random (#any-of? @_class "Random" "SecureRandom"))
((call method: (identifier) @_method) @random (#any-of? @_method "rand" "sample" "shuffle"))
