([(identifier) (scoped_identifier)] @shared (#match? @shared "^((std::)?env::)?(temp_dir|home_dir)$"))

((scoped_identifier) @pid (#match? @pid "^(std::)?process::id$"))
; A name with the process id in it is how a test keeps its temporary file to itself.
((scoped_identifier) @shared.excused (#match? @shared.excused "^(std::)?process::id$"))
((token_tree (identifier) @shared.excused . "::" . (identifier) @_function)
 (#eq? @shared.excused "process")
 (#eq? @_function "id"))

([(identifier) (type_identifier)] @zone (#eq? @zone "Local"))

((scoped_identifier) @identifier (#match? @identifier "Uuid::new_v4$"))
