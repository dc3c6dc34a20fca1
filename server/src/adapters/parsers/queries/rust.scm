[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string

(use_declaration argument: [
  (identifier) @import
  (scoped_identifier path: (_) @import)
  (scoped_use_list path: (_) @import)
  (use_wildcard (_) @import)
  (use_as_clause path: (_) @import)
])

[(function_item name: (_) @name body: (_) @body) (function_signature_item name: (_) @name)] @function
((attribute_item) @_attribute . (attribute_item)* . (function_item name: (_) @name body: (_) @body) @test
  (#match? @_attribute "^#\\[(\\w+::)?(rs)?test\\b"))
(mod_item name: (_) @name body: (_) @body (#any-of? @name "test" "tests")) @test

[
  (struct_item name: (_) @name body: (field_declaration_list)? @body)
  (enum_item name: (_) @name body: (_) @body)
  (trait_item name: (_) @name body: (_) @body)
  (type_item name: (_) @name)
] @type
(impl_item type: [(type_identifier) @name (generic_type type: (_) @name) (scoped_type_identifier) @name]) @scope
(mod_item name: (_) @name body: (_)) @scope

[
  (field_declaration name: (_) @name)
  (const_item name: (_) @name value: (_)? @body)
  (static_item name: (_) @name value: (_)? @body)
] @value
(enum_variant name: (_) @name) @value @public
(trait_item body: (_ [(function_item) (function_signature_item)] @public))

[(for_expression) (while_expression) (loop_expression)] @loop
