(source_file (function_item name: (identifier) @name) @function)
(mod_item body: (declaration_list (function_item name: (identifier) @name) @function))
(trait_item body: (declaration_list (function_item name: (identifier) @name) @function))

(impl_item
  type: [
    (type_identifier) @owner
    (scoped_type_identifier name: (type_identifier) @owner)
    (generic_type type: (type_identifier) @owner)
    (generic_type type: (scoped_type_identifier name: (type_identifier) @owner))
    (reference_type type: (_) @owner)
    (primitive_type) @owner
    (array_type) @owner
    (tuple_type) @owner
    (dynamic_type) @owner
    (pointer_type) @owner
    (unit_type) @owner
  ]
  body: (declaration_list (function_item name: (identifier) @name) @function))

(struct_item name: (type_identifier) @name) @class
(enum_item name: (type_identifier) @name) @class
(union_item name: (type_identifier) @name) @class
(trait_item name: (type_identifier) @name) @class
(type_item name: (type_identifier) @name) @class

(const_item name: (identifier) @name) @constant
(static_item name: (identifier) @name) @constant
(macro_definition name: (identifier) @name) @function
