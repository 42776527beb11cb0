(method_declaration name: (identifier) @name) @function

(constructor_declaration name: (identifier) @name) @constructor
(compact_constructor_declaration name: (identifier) @name) @constructor

(class_declaration name: (identifier) @name) @class
(enum_declaration name: (identifier) @name) @class
(interface_declaration name: (identifier) @name) @class
(record_declaration name: (identifier) @name) @class

(field_declaration declarator: (variable_declarator name: (identifier) @name)) @constant
