(module [(function_definition name: (_) @name) (class_definition name: (_) @name)] @helper)
(module
  (decorated_definition definition: (_ name: (_) @name)) @helper
  (#not-match? @helper "autouse=True"))
(module
  (expression_statement
    (assignment left: [(identifier) @name (pattern_list (identifier) @name)])) @helper)

; The methods of a fake are for the code under test to call, so only a test class's count.
(class_definition
  name: (_) @_class
  body: (block
    [(function_definition name: (_) @name)
     (decorated_definition definition: (_ name: (_) @name))] @helper)
  (#match? @_class "^Test|Test(s|Case)?$")
  (#not-match? @name "^(__|(async)?[sS]et_?[uU]p|(async)?[tT]ear_?[dD]own)")
  (#not-match? @helper "autouse=True"))
