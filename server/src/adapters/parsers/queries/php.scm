(comment) @comment
[(string) (encapsed_string) (heredoc) (nowdoc)] @string

(namespace_use_clause . [(name) (qualified_name)] @import)

[
  (function_definition)
  (method_declaration)
] @function
(method_declaration name: (_) @name body: (_) @body (#match? @name "^test[A-Z_]")) @test

[
  (class_declaration)
  (interface_declaration)
  (trait_declaration)
  (enum_declaration)
] @type

(property_declaration (property_element name: (_) @name "="? @body)) @value
(const_declaration (const_element . (name) @name "=" @body)) @value
(enum_case name: (_) @name) @value

[(for_statement) (foreach_statement) (while_statement) (do_statement)] @loop
