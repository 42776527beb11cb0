(block [(expression_statement) (let_declaration) (_expression)] @statement)
(match_arm value: (_) @statement)
