((selector_expression) @shared (#match? @shared "^os\\.(TempDir|User(Home|Cache|Config)Dir)$"))

((selector_expression) @pid (#eq? @pid "os.Getpid"))

((selector_expression field: (_) @_name) @zone (#any-of? @_name "Local" "Unix" "UnixMilli" "ParseInLocation"))

((selector_expression) @identifier (#match? @identifier "^(uuid\\.New\\w*|rand\\.Text)$"))
