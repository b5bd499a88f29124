# One filter to a line that jq answers and wiretree refuses, saying that it is not supported.
.[] as [$a] ?// $a | $a
$__loc__
builtins | length
input_line_number
have_decnum
module {}; 1
.5
"\ud83d\ude00"
"a" | test("a"; "l")
1 | lgamma_r
