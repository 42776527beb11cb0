(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(export_statement "default" @name value: [(arrow_function) (function_expression !name)]) @function
(method_definition name: (_) @name) @function
((method_definition name: (_) @name) @constructor (#eq? @name "constructor"))
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)]) @function
(pair key: (property_identifier) @name value: [(arrow_function) (function_expression)]) @function

(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)]) @function

; exports.parse = function () {} and Parser.prototype.parse = function () {}
(assignment_expression
  left: (member_expression
    object: (member_expression object: (_) @owner property: (_) @_prototype)
    property: (_) @name)
  right: [(arrow_function) (function_expression) (generator_function)]
  (#eq? @_prototype "prototype")) @function
(assignment_expression
  left: (member_expression object: (_) @_object property: (_) @name)
  right: [(arrow_function) (function_expression) (generator_function)]
  (#not-match? @_object "\\.prototype$")) @function

; defineGetter(request, "xhr", function xhr() {})
(arguments (function_expression name: (_) @name) @function)

(class_declaration name: (_) @name) @class
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(type_alias_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class

(program (lexical_declaration (variable_declarator name: (identifier) @name) @constant))
(program (variable_declaration (variable_declarator name: (identifier) @name) @constant))
(export_statement (lexical_declaration (variable_declarator name: (identifier) @name) @constant))
