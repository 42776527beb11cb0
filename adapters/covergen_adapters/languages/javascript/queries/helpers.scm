; At the top of a spec, and directly in a group.
(program
  [(function_declaration name: (_) @name)
   (generator_function_declaration name: (_) @name)
   (class_declaration name: (_) @name)
   (interface_declaration name: (_) @name)
   (type_alias_declaration name: (_) @name)
   (enum_declaration name: (_) @name)
   (lexical_declaration . (variable_declarator name: (identifier) @name) .)
   (variable_declaration . (variable_declarator name: (identifier) @name) .)] @helper
  ; A spy or a stub acts on cases that never name it.
  (#not-match? @helper "^(const|let|var) [\\w$]+=(await )?(vi|jest|sinon|mock)\\.(?!fn\\b)"))

(call_expression
  function: (_) @_group
  arguments: (arguments
    (_ body: (statement_block
      [(function_declaration name: (_) @name)
       (class_declaration name: (_) @name)
       (interface_declaration name: (_) @name)
       (type_alias_declaration name: (_) @name)
       (lexical_declaration . (variable_declarator name: (identifier) @name) .)
       (variable_declaration . (variable_declarator name: (identifier) @name) .)] @helper)))
  (#match? @_group "^(describe|suite|context)\\b")
  (#not-match? @helper "^(const|let|var) [\\w$]+=(await )?(vi|jest|sinon|mock)\\.(?!fn\\b)"))
