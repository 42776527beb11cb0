((selector_expression) @network
  (#match? @network "^(http\\.(Get|Head|Post|PostForm|DefaultClient|Client|ListenAndServe\\w*)|(net|tls|grpc|smtp)\\.(Dial|Listen|Lookup|SendMail)\\w*)$"))

((selector_expression) @database
  (#match? @database "^(sqlx?|gorm|pgx|pgxpool|mongo|redis)\\.(Open|Connect|NewClient|DB|Tx|Conn|Pool)$"))

((selector_expression) @clock
  (#match? @clock "^time\\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTicker|NewTimer)$"))

((selector_expression) @process
  (#match? @process "^(exec\\.Command\\w*|os\\.(Exit|StartProcess|FindProcess)|log\\.Fatal\\w*|syscall\\.(Exec|Kill))$"))

((selector_expression) @files
  (#match? @files "^((os|ioutil)\\.(Open|Create|Read|Write|Remove|Rename|Mkdir|Stat|Lstat|Chdir|Chmod|Symlink|Truncate)\\w*|filepath\\.(Walk|WalkDir|Glob))$"))

((selector_expression) @random
  (#match? @random "^(rand\\.(Int|Uint|Float|Perm|Shuffle|Read|Norm|Text)\\w*|rand\\.N|uuid\\.New\\w*)$"))
