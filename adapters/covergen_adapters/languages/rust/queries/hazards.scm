([(identifier) (scoped_identifier)] @shared (#match? @shared "^((std::)?env::)?(temp_dir|home_dir)$"))

((scoped_identifier) @pid (#match? @pid "^(std::)?process::id$"))
; A name with the process id in it is how a test keeps its temporary file to itself.
((identifier) @shared.excused (#eq? @shared.excused "process"))
