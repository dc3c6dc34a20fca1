(comment) @comment
; A string that stands alone is documentation.
(expression_statement . (string) @comment .)
(string) @string

(import_statement name: [(dotted_name) @import (aliased_import name: (_) @import)])
(import_from_statement module_name: (_) @import)

(function_definition name: (_) @name ":" @body) @function
(function_definition name: (_) @name ":" @body (#match? @name "^test(_|[A-Z])")) @test
(class_definition name: (_) @name ":" @body) @type
(module (expression_statement (assignment left: (identifier) @name right: (_)? @body (#match? @name "^[A-Z]")) @value))
(class_definition body: (block (expression_statement (assignment left: (identifier) @name right: (_)? @body) @value)))

[(for_statement) (while_statement) (list_comprehension) (dictionary_comprehension)] @loop
