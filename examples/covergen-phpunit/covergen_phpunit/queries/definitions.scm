(function_definition name: (name) @name) @function
(method_declaration name: (name) @name) @function

((method_declaration name: (name) @name) @constructor (#eq? @name "__construct"))

(class_declaration name: (name) @name) @class
(enum_declaration name: (name) @name) @class
(interface_declaration name: (name) @name) @class
(trait_declaration name: (name) @name) @class

(const_declaration (const_element . (name) @name)) @constant
