[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string

(import_declaration (scoped_identifier) @import)

[
  (method_declaration)
  (constructor_declaration)
] @function
(method_declaration (modifiers) @_modifiers name: (_) @name body: (_) @body (#match? @_modifiers "@\\w*Test\\b")) @test

[
  (class_declaration)
  (interface_declaration)
  (enum_declaration)
  (record_declaration)
  (annotation_type_declaration)
] @type

(field_declaration declarator: (variable_declarator name: (_) @name value: (_)? @body)) @value
(enum_constant name: (_) @name @value @public)
(interface_body (method_declaration) @public)

[(for_statement) (enhanced_for_statement) (while_statement) (do_statement)] @loop
