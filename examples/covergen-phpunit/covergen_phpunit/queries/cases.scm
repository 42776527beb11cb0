(class_declaration name: (name) @name body: (declaration_list) @body) @group

((method_declaration name: (name) @name) @case
  (#match? @name "^test")
  (#not-match? @case "^(private|protected)\\b"))

((comment) @_doc . (method_declaration name: (name) @name) @case
  (#match? @_doc "@test\\b")
  (#not-match? @name "^test"))

((method_declaration name: (name) @name) @setup
  (#any-of? @name "setUp" "tearDown" "setUpBeforeClass" "tearDownAfterClass"))

((comment) @_doc . (method_declaration name: (name) @name) @setup
  (#match? @_doc "@(before|after)(Class)?\\b"))
