(comment) @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal)] @string
; The grammar misses the end of a $@"..." that closes on a doubled quote, and takes the code after it for text.
((interpolated_string_expression) @string (#not-match? @string "^[$@]{2}.*\"\"\""))

(using_directive [(identifier) (qualified_name)] @import .)

[
  (method_declaration)
  (constructor_declaration)
] @function
(method_declaration
  (attribute_list) @_attributes
  name: (_) @name
  body: (_) @body
  (#match? @_attributes "\\b(Fact|Theory|Test|TestCase|TestMethod)\\b")) @test

[
  (class_declaration)
  (struct_declaration)
  (interface_declaration)
  (enum_declaration)
  (record_declaration)
] @type

(property_declaration name: (_) @name [(accessor_list) (arrow_expression_clause)] @body) @value
(field_declaration (variable_declaration (variable_declarator name: (_) @name "="? @body))) @value
(enum_member_declaration name: (_) @name) @value @public
(interface_declaration body: (_ [(method_declaration) (property_declaration)] @public))

[(for_statement) (foreach_statement) (while_statement) (do_statement)] @loop
