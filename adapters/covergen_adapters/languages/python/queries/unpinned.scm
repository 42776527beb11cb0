; Docstrings, annotations and the source's own assertions.
(expression_statement . [(string) (concatenated_string)] .) @unpinned
[(type) (type_alias_statement) (assert_statement)] @unpinned
((assignment type: (type) @_type) @unpinned (#match? @_type "TypeAlias$"))
(call
  function: (_) @_callee
  arguments: (argument_list . (_) @unpinned)
  (#match? @_callee "^((t|typing)\\.)?cast$"))
((call function: (_) @_callee) @unpinned
  (#match? @_callee "(^|\\.)(TypeVar|ParamSpec|TypeVarTuple|NewType|getLogger|get_logger)$"))
((decorated_definition (decorator) @_decorator) @unpinned (#match? @_decorator "[@.]overload$"))

; Logging. A variable counts by what it was made from, and a plain parameter (`_`) by the method.
((expression_statement (call function: (attribute) @_callee)) @unpinned
  (#origin-match? @_callee "(?i)^_\\.(trace|debug|info)$|(^|[._])(log|logger(adapter)?|boundlogger|logging|(\\w*logg\\w*|\\w*_log)\\(.*\\))(\\|None)?(\\.(bind|opt|getChild)\\(.*\\))*\\.(trace|debug|info|warn|warning|error|exception|critical|fatal|log)$"))

; Facts about the module, and code for type checkers and debug builds.
((assignment left: (identifier) @_name) @unpinned
  (#any-of? @_name "__all__" "__slots__" "__version__" "__author__" "TYPE_CHECKING"))
(if_statement
  condition: (_) @_condition
  consequence: (_) @unpinned
  (#match? @_condition "(^|\\.)(TYPE_CHECKING|__debug__)$"))
(if_statement
  condition: (_) @unpinned
  (#match? @unpinned "(^|\\.)(TYPE_CHECKING|__debug__)$|^__name__=="))

; Settings that change no result.
((keyword_argument name: (identifier) @_name) @unpinned
  (#any-of? @_name "stacklevel" "maxsize" "flush"))
