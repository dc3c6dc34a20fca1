; TypeScript, TSX and JavaScript. core/code/facts.ts says what each capture means.
; A parent is written as _ where its fields tell it apart, since naming it makes the query slow to compile.
(comment) @comment
[(string) (template_string) (regex)] @string

(import_statement source: (_) @import)
(export_statement source: (_) @import)
(_ function: (import) arguments: (_ . (string) @import))
(_ function: (identifier) @_callee arguments: (_ . (string) @import) (#eq? @_callee "require"))

[
  (function_declaration)
  (generator_function_declaration)
  (function_signature)
  (method_signature)
  (abstract_method_signature)
  (method_definition)
] @function
(_ name: [(identifier) (property_identifier)] value: [(arrow_function) (function_expression)]) @function

[
  (class_declaration)
  (abstract_class_declaration)
  (interface_declaration)
  (enum_declaration)
] @type
(type_alias_declaration value: (object_type)? @body) @type

[(public_field_definition) (property_signature) (enum_assignment)] @value
(enum_body name: (_) @name @value)

(export_statement declaration: (_) @public)
(export_statement declaration: (_ (variable_declarator) @value @public))
(export_statement value: (identifier) @export)
(export_specifier name: (_) @export !alias)
(export_specifier alias: (_) @export)

; CommonJS
(_ left: (member_expression) @_target right: (identifier) @export (#eq? @_target "module.exports"))
(_ left: (member_expression) @_target right: (object [(shorthand_property_identifier) @export (pair key: (_) @export)])
  (#eq? @_target "module.exports"))
(expression_statement (_ left: (_ object: (_) @_target property: (_) @export))
  (#any-of? @_target "exports" "module.exports"))

(_ function: (identifier) @_callee arguments: (_ . [(string) (template_string)] @name . (_) @body)
  (#any-of? @_callee "it" "test")) @test
(_ function: (member_expression) @_callee arguments: (_ . [(string) (template_string)] @name . (_) @body)
  (#match? @_callee "^(it|test)\\.(skip|only|concurrent)$")) @test

[(for_statement) (for_in_statement) (while_statement) (do_statement)] @loop
(call_expression function: (member_expression property: (_) @_method (#match? @_method "^(forEach|map|flatMap|filter|reduce)$")) arguments: (_) @loop)
