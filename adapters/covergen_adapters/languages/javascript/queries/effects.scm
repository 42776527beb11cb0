((call_expression function: (_) @_callee) @network
  (#match? @_callee "^((globalThis\\.|window\\.)?fetch|(axios|got|ky|superagent)(\\.\\w+)?|(https?|net|tls)\\.(get|request|connect|createConnection))$"))
((new_expression constructor: (_) @_class) @network
  (#match? @_class "^(WebSocket|XMLHttpRequest|EventSource)$"))

; No verdict reads this kind. It keeps `probe` from calling a function, so a telling name is enough.
((call_expression function: (_) @_callee) @database
  (#match? @_callee "^(this\\.)?(prisma|knex|db|pool|sequelize|mongoose|redis)\\.[\\w.$]+$"))

((call_expression function: (_) @_callee) @clock
  (#match? @_callee "^(Date\\.now|performance\\.now|process\\.hrtime(\\.bigint)?|setTimeout|setInterval)$"))
((new_expression) @clock (#match? @clock "^new Date(\\(\\))?$"))

((call_expression function: (_) @_callee) @process
  (#match? @_callee "^((child_process\\.|cp\\.|Bun\\.)?(exec|execFile|spawn|fork)(Sync)?|execa|process\\.(exit|kill))$"))

((call_expression function: (_) @_callee) @files
  (#match? @_callee "^(fsp?\\.[\\w.]+|Bun\\.(file|write)|(readFile|writeFile|appendFile|readdir|mkdir|unlink|rm)(Sync)?)$"))

((call_expression function: (_) @_callee) @random
  (#match? @_callee "^(Math\\.random|(crypto\\.)?(randomUUID|randomBytes|randomInt|getRandomValues)|uuid(v4)?|nanoid)$"))
