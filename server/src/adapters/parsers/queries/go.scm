(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string

(import_spec path: (_) @import)

(function_declaration name: (_) @name body: (_)? @body) @function
(function_declaration name: (_) @name body: (_) @body (#match? @name "^(Test|Benchmark|Fuzz)[A-Z_]")) @test
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [
    (type_identifier) @owner
    (generic_type type: (_) @owner)
    (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])
  ]))
  name: (_) @name
  body: (_)? @body) @function
(method_elem name: (_) @name) @function

(type_spec name: (_) @name type: [(struct_type) (interface_type)]? @body) @type
(type_alias name: (_) @name) @type
(field_declaration name: (_) @name) @value
[(const_spec name: (identifier) @name value: (_)? @body) (var_spec name: (identifier) @name value: (_)? @body)] @value

(for_statement) @loop
