((if_statement condition: (_) @_condition) @test
  (#eq? @_condition "import.meta.vitest"))
