(function_declaration name: (identifier) @name) @function

((function_declaration name: (identifier) @name) @constructor
  (#match? @name "^[Nn]ew([A-Z]|$)"))

(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [
        (type_identifier) @owner
        (generic_type type: (type_identifier) @owner)
        (pointer_type [(type_identifier) @owner (generic_type type: (type_identifier) @owner)])
      ]))
  name: (field_identifier) @name) @function

(type_spec name: (type_identifier) @name) @class
(type_alias name: (type_identifier) @name) @class

(const_spec name: (identifier) @name) @constant
(var_spec name: (identifier) @name) @constant
(var_spec name: (identifier) @name value: (expression_list . (func_literal) .)) @function
