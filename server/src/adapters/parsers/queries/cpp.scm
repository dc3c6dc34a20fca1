; C and C++.
(comment) @comment
[(string_literal) (raw_string_literal) (char_literal)] @string

(preproc_include path: (_) @import)

(_ declarator: (function_declarator declarator: [
  (identifier) (field_identifier) (qualified_identifier) (destructor_name) (operator_name)
] @name) . [(compound_statement) (field_initializer_list) (try_statement)] @body) @function
(_ type: (_) declarator: [
  (_ declarator: [(identifier) (field_identifier) (qualified_identifier) (operator_name)] @name parameters: (_))
  (_ (_ declarator: [(identifier) (field_identifier) (qualified_identifier) (operator_name)] @name parameters: (_)))
  (_ (_ (_ declarator: [(identifier) (field_identifier) (qualified_identifier)] @name parameters: (_))))
]) @function
(_ declarator: (function_declarator declarator: (identifier) @_macro parameters: (_) @name) body: (_)
  (#any-of? @_macro "TEST" "TEST_F" "TEST_P")) @test

(_ name: (type_identifier) body: [(field_declaration_list) (enumerator_list)]) @type
(type_definition type: (_ !name body: (_) @body) declarator: (type_identifier) @name) @type

(_ type: (_) declarator: [(field_identifier) @name (_ declarator: (field_identifier) @name !parameters)]) @value
(enumerator) @value

(class_specifier body: (field_declaration_list "{" @hide))
((access_specifier) @hide (#eq? @hide "private"))
((access_specifier) @show (#not-eq? @show "private"))
(namespace_definition !name) @local

[(for_statement) (for_range_loop) (while_statement) (do_statement)] @loop
