(namespace_use_declaration) @import

(program (expression_statement [(require_once_expression) (require_expression)]) @import)
