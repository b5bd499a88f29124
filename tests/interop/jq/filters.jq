# One filter to a line, each run on shelf.json by jq and by wiretree. Their outputs must be the same, and so must
# whether they end in an error.

# Paths
.
.name, .n, .d, .on
.missing
.one.name
.one.one.one.name
."name"
.["name"]
.one["n"]
.tags[0], .tags[-1], .tags[9], .tags[-9]
.tags[1.7], .tags[-1.2]
.tags[nan]
.tags[]
.counts[]
.counts.bee, .counts.none
.kids[].name
.kids[1:][].name
.tags[0, 2]
.["name", "n"]
.kids[0, 1]["name", "n"]
.name[0]
.name[0]?
.n[]
.n[]?
.tags.a
.tags.a?
.n.a
null | .a.b, .[0], .[1:2]
null | .[]
[..] | length
[.one | ..]
[.. | numbers]
[.kids | .. | strings]
.nums[[1]], .nums[[1, 5]], .nums[[]]
{} | .[0]
[] | .["a"]
.tags[null]

# Slices
.tags[1:3], .tags[:2], .tags[2:], .tags[-2:], .tags[:-3]
.tags[3:1], .tags[9:], .tags[-9:9]
.tags[1.2:2.5], .tags[0.5:0.6], .tags[-1.5:], .tags[:-1.5]
.tags[null:2], .tags[1:null]
.tags[nan:2], .tags[1:nan]
.text[2:6], .text[-4:], .text[1.5:3.5]
.tags[(0, 1):(2, 3)]
.tags["a":]
.n[1:]
.counts[1:]
.tags[{start: 1, end: 3}]

# Construction
[]
{}
[.n, .name, [.on]]
{name, n}
{"name", k: .one.n}
{(.tags[]): 1}
{a: (1, 2), b: (3, 4)}
{("a", "b"): (1, 2)}
{a: 1, a: 2}
{b: 1, a: 2} | keys, keys_unsorted
.n as $n | {$n}
"k" as $k | {$k: 1}
{"a\(.n)": 1}
{(.n): 1}
{(.missing): 1}
{a: empty}
{a: .n | tostring}
{if: 1, then: 2, and: 3} | .if, .and
"\(.n) and \(.name) and \(.tags) and \(null)"
"\(1, 2)-\(3, 4)"
"a\("b\("c")")"
"\u00e9\t\n\\\"\/\b\f\r"
"\u0000\u001f\u007f"

# Arithmetic
1 + 2, 5 - 7, 3 * 4, 7 / 2, 8 / 2
.d % 2, 7 % 3, -7 % 3, 7 % -3, 5.9 % 2.1
1 % 0
1 % 0.5
1 / 0
0 / 0
.d / 0
try (1 / 0) catch "caught"
[(1, 2) + (10, 20)]
[(1, 2) - (10, 20)]
[(1, 2) * (10, 20) + (100, 200)]
[(1, 2) < (0, 3)]
2 * 7 % 4, 20 / 2 % 3, 2 * (7 % 4)
1 - 2 - 3, 2 * 3 + 4 * 5, 100 / 10 / 5
-.n, -(1, 2), - -1
-.name
0.1 + 0.2, 1 / 3, 1e-7 * 1, 1.5e300 * 10
3.0, 1.10, 1e3, 1E-2, 0.00001, 0.0000001
3.0 + 0, 1.10 + 0, 1e3 + 0
null + 1, 1 + null, null + null
.name + "!" + .one.name
.tags + ["e"]
.counts + {dog: 4}
.one + {n: 1}
.one + {extra: 1}
{a: {b: 1, c: 2}} * {a: {b: 3}, d: 4}
. * {one: {n: 9}} | .one
.nums - [1, 9]
[[1], [2], {a: 1}] - [[1], {a: 1}]
.kids - [.kids[0]]
"ab" * 3, "ab" * 0, "ab" * 0.5, "ab" * 1.5, "ab" * -1, 2 * "ab"
"a,b,,c" / ",", "" / ",", "abc" / ""
1 + "a"
[] - 1
{} - {}
null - 1
null * 2
true + true
5 % nan | isnan
infinite % 3, 5 % infinite

# Comparison and logic
1 == 1.0, "1" == 1, null == false, [1] == [1], {a: 1, b: 2} == {b: 2, a: 1}
.one == {n: -3, name: "inner"}
.tags == ["a", "b", "c", "d"]
.counts == {cow: 3, ant: 1, bee: 2}
nan == nan, nan < nan, nan > nan, nan < 1, nan >= 1
null < false, false < true, true < 0, 0 < "", "" < [], [] < {}
[1, 2] < [1, 3], [1] < [1, 0], {a: 2} < {b: 1}, {a: 1} < {a: 2}, {a: 1, b: 1} < {b: 0}
"a" < "B", "é" < "z", "" < "a"
[(true, false) and (true, false)]
[(true, false) or (true, false)]
null | not
false and error
true or error
.missing // "none"
(null, false, 1, 2) // 3
(null, false) // (3, 4)
empty // 1
error("x") // 1
(1, error("x")) // 2
1 // 2 // 3

# Control
if .on then "y" else "n" end
if .missing then 1 elif .n > 5 then 2 else 3 end
.n | if . > 9 then 0 end
if (true, false) then 1 else 2 end
if empty then 1 else 2 end
try error("x") catch .
try error({a: 1}) catch .a
try error(null) catch .
try error catch .name
[.kids[] | try (if .n == 1 then error("one") else .n end)]
[try (1, error("x"), 3) catch .]
(try 1 catch 2) | error
[(1, error("x"), 3)?]
1, error("stop"), 2
label $out | 1, break $out, 2
[label $a | (label $b | 1, break $a, 2), 3]
[.nums[] | label $skip | if . > 4 then break $skip end]
[limit(3; .nums[])], [limit(0; .nums[])], [limit(99; .tags[])]
[limit(-1; 1, 2)]
[limit(1; 1, error)]
[skip(2; .tags[])], [skip(0; 1)]
first(.nums[]), last(.nums[]), nth(2; .nums[])
[first(empty)], [last(empty)], [nth(9; 1)]
nth(-1; 1)
.nums | first, last, nth(1)
isempty(empty), isempty(1, error)
1 | until(. > 100; . * 2)
[1 | while(. < 20; . * 3)]
[limit(4; 1 | repeat(. * 2))]
[2 | recurse(. * .; . < 100)]
[recurse(.kids[]?) | .name]
[0 | recurse(if . < 3 then . + 1 else empty end)]
[range(4)], [range(2; 5)], [range(0; 10; 3)], [range(5; 0; -2)], [range(0; 1; 0.25)]
[range(0, 1; 2, 3)]
[range(-1)], [range(2.5)]
[range("a")]

# Variables, patterns and functions
.n as $x | .d as $y | $x * $y
.nums as [$a, $b] | [$b, $a]
. as {name: $name, one: {n: $n}} | [$name, $n]
. as {$name, kids: [{$tags}]} | [$name, $tags]
. as {("name", "n"): $x} | $x
[1] as [$a, $b] | $b
1 as [$a] | $a
(1, 2) as $x | (10, 20) as $y | $x + $y
1 as $x | (2 as $x | $x), $x
def twice(f): f | f; .n | twice(. * 2)
def add3($a; $b): . + $a + $b; 1 | add3(10, 20; 100, 200)
def f($a): a + $a; f(1)
def f($a; g; $b): [$a, a, g, $b]; f(1, 2; 3; 4, 5)
def fact: if . <= 1 then 1 else . * (. - 1 | fact) end; 10 | fact
def f: def g: 3; g * 2; f
def f: 1; def g: f; def f: 2; [f, g]
def f(g): 5 as $x | g; 1 as $x | f($x)
def length: 0; .tags | length
def count($n): if $n == 0 then 0 else 1 + count($n - 1) end; count(50)
$ENV | type
env | type
$ARGS

# reduce and foreach
reduce .nums[] as $x (0; . + $x)
[reduce (1, 2) as $k (0; empty)]
reduce empty as $x (5; . + 1)
reduce (1, 2) as $x (0; . + $x, . + 10 * $x)
reduce (1, 2) as $x (0, 100; . + $x)
reduce (1, 2, 3) as $x (0; if $x == 2 then empty else . + $x end)
reduce .kids[] as {$name, $n} ({}; .[$name] = $n)
reduce .tags[] as $t (.; .counts[$t] += 1) | .counts | to_entries | sort_by(.key)
[foreach .nums[] as $x (0; . + $x)]
[foreach .nums[:3][] as $x (0; . + $x; [$x, .])]
[foreach (1, 2) as $x (0; empty)]
[foreach (1, 2, 3) as $x (0; if $x == 2 then empty else . + $x end)]
[foreach (1, 2) as $x (0; . + $x, . + 10)]
[foreach (1, 2) as $x (0, 5; . + $x; ., -.)]
[foreach empty as $x (0; 1)]
[limit(2; foreach range(1e9) as $x (0; . + $x))]

# Assignment
.n = 1
.one.n |= . + 1 | .one
.n += 1 | .n -= 2 | .n *= 3 | .n %= 5 | .n
.d /= 2 | .d
.missing //= "set" | .name //= "kept" | [.missing, .name]
.n = (1, 2) | .n
.n += (1, 2) | .n
.n |= (1, 2) | .n
(.n, .one.n) = 0 | [.n, .one.n]
.one.n = .n | .one
.kids[].n += 1 | .kids
(.kids[] | select(.n == 2) | .name) |= ascii_upcase | .kids
first(.kids[]).name = "z" | .kids
limit(2; .nums[]) |= 0 | .nums
nth(1; .nums[]) = 0 | .nums
(.nums | first, last) = 0 | .nums
(if .on then .n else .one.n end) = 0 | [.n, .one.n]
(.missing // .name) = "b" | [.missing, .name]
(.n as $n | .nums[$n]) = 0 | .nums
getpath(["one", "n"]) = 4 | .one
(.. | numbers) |= . + 1 | [.n, .nums, .one]
(.. | strings) |= ascii_upcase | [.name, .tags, .kids]
.tags[0, 1] |= empty | .tags
.tags[] |= empty | .tags // []
(.nums[] | select(. < 4)) |= empty | .nums
.nums[] |= select(. > 2) | .nums
.counts[] |= select(. != 2) | .counts
.name |= empty | has("name")
.tags | map_values(., .)
.tags[1:3] = ["x"] | .tags
.tags[1:3] |= reverse | .tags
.tags[1:1] = ["x", "y"] | .tags
.tags[2:] |= empty | .tags
.tags[-1] = "z" | .tags
.tags[-9] = "z"
.tags[4] = "e" | .tags
.tags += ["e"] | .tags -= ["a"] | .tags
.one.one.name = "deep" | .one
.counts.dog = 4 | .counts
.kids |= map(select(.n > 1)) | .kids
.kids |= sort_by(.n) | .kids
.nums[.nums[1]] = 0 | .nums
null | .a.b = 1
null | .[2] = 1
null | .[1:] = [1]
[1] | .[3] = 2
[1, 2] | .[0:1] = 3
{a: 1} | .a = .b // 5
{a: 1} | .b // .a = 5
{a: 1} | (.a, .a) += 1
{a: [1, 2]} | (.a, .a[0]) |= (if type == "array" then . + [3] else . * 10 end)
{} | .a |= .
{} | .a[] = 1
{} | .a[]? = 1
1 | .a = 1
1 = 2
(.n + 1) = 2
[.n] |= 1
. = 1
{a: 1} | try ((.a | error) = 1) catch .
{a: 1} | empty = 2
[[1, 2], [3]] | .[][0] |= . * 2
[1, 2, 3] | (.[0], .[-1]) |= empty
{a: 1, b: 2} | reduce ("a", "b") as $k (.; .[$k] *= 2)

# Paths as values
path(.), path(.one.n), path(.tags[1:2]), path(.kids[0].tags[])
[path(..)] | length
[.one | path(..)]
[paths] | length
[.kids | paths(type == "number")]
[{a: [1, null, false]} | paths]
[{a: [1, null, {}]} | paths(scalars)]
path(first(.tags[])), path(.tags | last)
path(.tags[-1])
path(1)
path(.n | tostring)
[path(empty)]
[path(.tags[] | select(. > "b"))]
[path(.n[]?)]
getpath(["one", "name"]), getpath([]), getpath(["one", "one", "n"])
getpath(["n", "a"])
getpath("n")
setpath(["one", "n"]; 5) | .one
null | setpath(["a", 1]; 5), setpath([]; 1)
null | [setpath(["a"], ["b"]; 1, 2)]
delpaths([["n"], ["tags", 0], ["tags", 2]]) | [.n, .tags]
delpaths([]) == .
delpaths([[]])
delpaths(["n"])
del(.n, .one.n) | [.n, .one]
del(.tags[0, 2]) | .tags
del(.tags[1:3], .tags[0]) | .tags
del(.tags[9], .tags[-9]) | .tags
del(.missing) == .
del(.one.one.one.name) == .
del(.counts.none) == .
del(.counts.ant, .counts.cow) | .counts
del(.kids[] | select(.n == 2)) | .kids
del(.kids[].name) | .kids
del(.)
del(empty) == .
{a: 1} | del(.b.c.d)
null | del(.a)
[1, 2, 3] | del(.[1.5])
{a: 1} | del(.a.b)
pick(.name, .one.n)
pick(.kids[1].name)
{} | pick(.a.b)
[1, 2, 3] | pick(first)
[.one | tostream]
[[], {}, [[1]] | tostream]
fromstream(tostream) == .
[1 | truncate_stream([[0], 1], [[1, 0], 2], [[1, 0]], [[1]])]
fromstream(1 | truncate_stream([[0], 1], [[1, 0], 2], [[1, 0]], [[1]]))

# Objects
keys
.counts | keys, length, to_entries
.tags | keys, to_entries
1 | keys
has("n"), has("missing"), (.tags | has(0), has(4), has(-1))
{} | has(0)
[] | has("a")
null | has("a")
"ant", "emu" | in({ant: 1})
[{key: "a", value: 1, v: 2}] | from_entries
[{name: "a", value: 1}, {Key: "b", Value: 2}, {Name: "c"}] | from_entries
[{key: 1, value: 2}] | from_entries
[{key: null, value: 2}] | from_entries
[{key: "a", value: false}] | from_entries
[] | from_entries
.counts | with_entries(.key |= ascii_upcase)
.counts | with_entries(select(.value > 1))
.counts | map_values(. * 2), map(. * 2), add
.counts | map_values(empty)
.one | with_entries(.value |= tostring)
walk(if type == "number" then . + 1 end) | [.n, .nums, .one]
[[3, 1], [2]] | walk(if type == "array" then sort end)
{a: 1, b: [2]} | walk(select(. != 1))
INDEX(.kids[]; .name)
.kids | INDEX(.n)
[JOIN(INDEX(.kids[]; .name); "x", "q"; .)]
.n | IN(1, 7), IN(2)
IN(.tags[]; "c", "q"), IN(.tags[]; "q")
[.[] | type]
[null, true, 1, "", [], {}] | map(values), map(scalars), map(iterables), map(nulls), map(booleans)
[null, true, 1, "", [], {}] | map(numbers), map(strings), map(arrays), map(objects)

# Arrays
.nums | length, add, min, max, sort, unique, reverse
[] | add, min, max, sort, unique, reverse, any, all, flatten, transpose
null | length, reverse
-5 | length
true | length
add(.nums[]), add(empty), add(.tags[])
[[1], [2]], [{a: 1}, {b: 2}], [null, 1] | add
.kids | sort_by(.n), sort_by(-.n, .name)
.kids | group_by(.n), unique_by(.n)
.kids | min_by(.n), max_by(.n)
[{}, [], "", 0, true, false, null] | sort
[[2], [1, 5], [1], {b: 1}, {a: 2}, {a: 1, b: 0}] | sort
[1, 1.0, "1"] | unique | length
.counts | sort
.nums | any(. > 8), all(. > 0), any, all
any(.nums[]; . == 4), all(.nums[]; . < 4), any(empty; .), all(empty; .)
any(true, error; .)
[1, [2, [3, [4]]]] | flatten, flatten(1), flatten(0)
[1] | flatten(-1)
[[1, 2], [3]] | transpose
[[1, 2], [3, 4]] | [combinations]
[0, 1] | [combinations(2)]
[] | [combinations]
.nums | index(1), rindex(1), indices(1), indices([1, 5]), index(7)
null | indices(1)
.nums | sort | bsearch(4), bsearch(7), bsearch(0)
.nums | contains([9, 1]), contains([8]), inside([range(10)])
contains({one: {name: "inn"}, tags: ["a"]}), contains({n: 8})
1 | contains("a")
true | contains(false)
.tags | join("-"), join("")
[1, null, true, "a", 2.5] | join(",")
[] | join(",")
[[1]] | join(",")
.counts | join("+")
.nums | map(. * 2, 0)
.n | map(.)

# Numbers
2.5, -2.5, 3.5, -0.2, 7 | [floor, ceil, round, trunc, fabs, abs]
2.5, 3.5 | rint, nearbyint
-7 / 2 | floor, ceil, round, trunc
16 | sqrt, log2, exp2, (cbrt * 1000 | floor)
1000 | log10, (log | exp | round)
2 | exp10
pow(2; 10), pow(2; 0.5), pow(2; -1), [pow(2, 3; 2, 3)]
0 | sin, cos, tan, asin, atan, sinh, cosh, tanh, expm1, log1p
atan2(1; 1), fmin(1; 2), fmax(1; 2), fmod(7; 4), hypot(3; 4), copysign(3; -1), fdim(5; 3), fma(2; 3; 4)
ldexp(3; 2), scalb(3; 2), scalbln(3; 2), drem(7; 4)
10 | frexp, significand, logb
3.25 | modf
5 | tgamma, (gamma | round), (lgamma | round)
infinite, -infinite, nan, 1, 0, 1e-310 | [isinfinite, isnan, isnormal]
[1, infinite, 0] | map(finites), map(normals)
"a" | floor
null | sqrt
"a" | abs
null | abs
"12", "1.50", "-3", "1e2", ".5", "5.", 7 | tonumber
"abc" | tonumber
"" | tonumber
" 1" | tonumber
"0x10" | tonumber
[1] | tonumber
null | tonumber
100000000000000000000, 9007199254740993 | ., tostring, tojson
1e17 * 1.5, 1e-5 / 1, 123456789012.5 * 1, 1e100 * 1

# Strings
.text | length, utf8bytelength
.text | ascii_downcase, ascii_upcase
.text | explode | ., implode
[65, 233, 128512, 55296, -1, 1114112] | implode
["a"] | implode
1 | explode
.text | startswith("Zoë"), endswith("個"), startswith("x"), contains("Äpf"), inside("a")
1 | startswith("a")
"a" | startswith(1)
.text | ltrimstr("Zoë "), rtrimstr(" 個"), ltrimstr("no")
1 | ltrimstr("a")
"a" | rtrimstr(1)
"xxaxx" | trimstr("x")
" \t a b \n" | trim, ltrim, rtrim
"\u00a0a\u2003" | trim
1 | trim
.text | split(" ")
"" | split(""), split("a")
1 | split("a")
.text | index("3"), rindex(" "), indices(" "), index("none")
"aaaa" | indices("aa"), indices("")
1, "a", [1, "a"], null, {a: .one} | tostring, tojson
tojson | fromjson == .
"[1, {\"a\": null}]", " 1.10 ", "\"\\u00e9\\ud83d\\ude00\"" | fromjson
"{" | fromjson
"1 2" | fromjson
"" | fromjson
"nan" | fromjson | isnan
1 | fromjson
"true", "false", true | toboolean
"yes" | toboolean
1 | utf8bytelength
1 | ascii_downcase

# Formats
.tags, 1, "a" | @text, @json
[1, 2.5, "a\"b", "c,d", null, true] | @csv
[1, "a\tb\nc\\d\r", null, false] | @tsv
[[1]] | @csv
[{}] | @tsv
1 | @csv
[] | @csv, @tsv, @sh
"it's", ["a b", 1, null, true] | @sh
[[1]] | @sh
"<a href=\"x\">&'", [1, "<"] | @html
"a b/ü?&=~_.-!*'()", 1 | @uri
"a%20b%C3%BC+" | @urid
"%zz" | @urid
"%C3" | @urid
.text, "", "a", "ab", 1 | @base64
.text | @base64 | @base64d
"YQ", "YQ==", "YWI" | @base64d
"Y" | @base64d
"!!!!" | @base64d
@base64 "x\(.name)y\(.n)"
@uri "q=\(.text)&n=\(.n)"
@sh "rm \(.tags)"
@json "v=\(.name)"
@html "<b>\("<")</b>"
.tags | format("csv"), format("json"), format("text")
1 | format("none")

# Regular expressions
.text | test("ë"), test("^zoË"; "i"), test("\\d{2}"), test("^$")
.text | [scan("\\w+")]
.text | [scan("\\p{Han}+")], [scan("\\p{Lu}")]
.text | [scan("[[:alpha:]]+")], [scan("[[:upper:][:digit:]]")]
.text | [scan("(\\d+) (\\w)")]
.text | [match("\\b\\w"; "g").offset]
.text | match("(?<n>\\d+) (Ä)")
"ab" | match("(a)(x)?(b)")
"ab" | match("(a)()")
"ab" | capture("(?<a>a)(?<x>x)?")
"ab" | [capture("(?<c>.)"; "g")]
"ab" | [match(""; "g").offset]
"aab" | [match("a*"; "g").string], [match("a*"; "gn").string]
"é" | test("^.$"), test("^\\w$"), test("É"; "i")
"price: 12 EUR" | match("\\d+(?= EUR)").string, test("(?<=: )1"), test("(?<!: )12"), test("12(?! EUR)")
"abab", "abba" | test("^(..)\\1$")
"xx" | test("(?<c>.)\\k<c>")
"aaa" | test("^(?>a+)a"), test("^a++$"), match("a+?").string
"a\nb" | test("a.b"), test("a.b"; "s"), test("a.b"; "p"), test("(?s)a.b")
"a\nb\n" | test("^b"), test("a$"), test("b$"), test("b\\z"), test("b\\Z"), test("\\Aa"), test("(?m)^b$")
"ab" | test("a b # comment"; "x")
"a.b" | test("\\Qa.b\\E"), test("[.]"), test("[]a]"), test("[\\w-.]+")
"a" | test(["A", "i"]), test(["A"])
"a" | test("(")
"a" | test("a"; "q")
"a" | test(1)
1 | test("a")
.text | sub("\\d+"; "#"), gsub("\\d+"; "#")
.text | gsub("(?<d>\\d+)"; "<\(.d | tonumber * 2)>")
"abc" | gsub(""; "-"), sub(""; "-"), gsub("$"; "!"), gsub("^"; ">"), gsub("b*"; "-")
"aXb" | sub("x"; "-"; "i"), gsub("[AB]"; "-"; "i"), sub("."; "-"; "g")
"aba" | [sub("a"; "1", "2")], [gsub("a"; "1", "2")]
"aba" | [sub("a"; empty)]
"ab" | sub("(?<x>x)?b"; "[\(.x)]")
"ab" | sub("a"; 1)
"a, b,c" | split(", *"; null), [splits(", *")]
"aXbxc" | split("x"; "i"), [splits("x"; "i")]
"abc" | [splits("")]
"AbA" | [scan("a"; "i")]

# Dates
1700000000 | gmtime, todate, todateiso8601
1700000000.75 | gmtime, todate
1700000000 | gmtime | todate, mktime
-1 | gmtime, todate
"2023-11-14T22:13:20Z" | fromdate, fromdateiso8601
"yesterday" | fromdate
1700000000 | strftime("%Y-%m-%d %H:%M:%S %j %a %A %b %B %e %y %u %Z %%")
1700000000 | strftime("%F %T %D %I%p %s %U %V %G")
"10 March 2021 07:08" | strptime("%d %B %Y %H:%M") | ., mktime
"2021-03-10" | strptime("%Y-%m-%d") | mktime
"2021" | strptime("%Y-%m")
[2020, 12, 1, 0, 0, 0, 0, 0] | mktime
"a" | mktime
"a" | gmtime
now | type
