(comment) @comment
[(string) (heredoc_body) (regex) (string_array) (symbol_array) (subshell)] @string

(_ method: (identifier) @_callee arguments: (_ . (string) @import) (#any-of? @_callee "require" "require_relative"))

[(method) (singleton_method)] @function
((method) @test (#match? @test "^def test_"))
(_ method: (identifier) @_callee arguments: (_ . (string) @name) block: (_) @body
  (#any-of? @_callee "it" "test" "specify" "scenario")) @test

[(class) (module)] @type
(_ left: (constant) @name right: (_) @body) @value

((identifier) @hide (#eq? @hide "private"))
((identifier) @show (#any-of? @show "public" "protected"))
(_ method: (identifier) @_callee arguments: (_ (method) @local) (#eq? @_callee "private"))

[(for) (while) (until)] @loop
(call method: (_) @_method (#match? @_method "^(each|each_.*|find_each|map|flat_map|select|times)$") block: (_) @loop)
