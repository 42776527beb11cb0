; A definition includes its decorators, so the bare patterns name the parents that it may have.
(decorated_definition (function_definition name: (identifier) @name)) @function
(module (function_definition name: (identifier) @name) @function)
(block (function_definition name: (identifier) @name) @function)

((decorated_definition (function_definition name: (identifier) @name)) @constructor
  (#any-of? @name "__init__" "__new__" "__post_init__"))
(block (function_definition name: (identifier) @name) @constructor
  (#any-of? @name "__init__" "__new__" "__post_init__"))

(decorated_definition (class_definition name: (identifier) @name)) @class
(module (class_definition name: (identifier) @name) @class)
(block (class_definition name: (identifier) @name) @class)

(module (expression_statement (assignment left: (identifier) @name)) @constant)
