# What jaq's library lacks, or answers otherwise than jq. A definition sees only those before it.

# Generators
def range($from; $to; $by):
  if [$from, $to, $by] | all(type == "number") | not then error("the bounds of a range must be numbers")
  elif $by == 0 then empty
  else _range($from; $to; $by) end;
def range($from; $to): range($from; $to; 1);
def range($to): range(0; $to; 1);
def limit($count; f): if $count < 0 then error("limit takes no negative count") else _limit($count; f) end;
def skip($count; f): if $count < 0 then error("skip takes no negative count") else _skip($count | floor; f) end;
def nth($index; f): first(skip($index; f));
def recurse: ..;
def IN(source; candidates): any(source == candidates; .);
def IN(candidates): IN(.; candidates);

# Paths
def del(f): delpaths([path(f)]);
def paths(f): _skip(1; path_value(..)) | select(.[1] | f) | .[0];
def leaf_paths: paths(scalars);
def pick(f):
  def copy($from; $path):
    if $path == [] then $from
    # A map with number keys must become an object, not an array.
    elif $from | type == "object" then (. // {}) | .[$path[0] | tostring] |= copy($from[$path[0]]; $path[1:])
    else .[$path[0]] |= copy($from[$path[0]]; $path[1:]) end;
  . as $whole | reduce path(f) as $path (null; copy($whole; $path));
def walk(f):
  def visit: if type == "object" then .[] |= visit elif type == "array" then [.[] | visit] end | f;
  visit;
def tostream:
  def events($path):
    if type != "array" and type != "object" or length == 0 then [$path, .]
    else keys_unsorted as $keys | ($keys[] as $key | .[$key] | events($path + [$key])), [$path + $keys[-1:]] end;
  events([]);
def fromstream(events):
  foreach events as $event ([null, false];
    (if .[1] then null else .[0] end) as $value
    | if $event | length == 2 then [($value | setpath($event[0]; $event[1])), $event[0] == []]
      else [$value, ($event[0] | length == 1)] end;
    select(.[1]) | .[0]);
def truncate_stream(events): . as $depth | null | events | select(.[0] | length > $depth) | .[0] |= .[$depth:];

# Objects
def from_entries:
  reduce .[] as $entry ({};
    .[$entry | .key? // .Key? // .name? // .Name? // error("an entry has no key: \(tojson)")]
      = ($entry | if has("value") or (has("Value") | not) then .value else .Value end));
# The `{}` remembers the message that is rebuilt.
def with_entries(f): {} + (to_entries | map(f) | from_entries);
def in(container): . as $key | container | has($key);
def inside(container): . as $part | container | contains($part);
def INDEX(rows; key): reduce rows as $row ({}; .[$row | key | tostring] = $row);
def INDEX(key): INDEX(.[]; key);
def JOIN($index; rows; key; combine): rows | [., $index[key]] | combine;
def JOIN($index; rows; key): JOIN($index; rows; key; .);
def JOIN($index; key): [JOIN($index; .[]; key; .)];

# Arrays
def index($part): indices($part) | .[0];
def rindex($part): indices($part) | .[-1];
# To be called before counting through an array's indexes, since a lazy one may be too long for that.
def _walkable: if type == "array" and isempty(.[]) then [] end;
def reverse: _walkable | [.[length - 1 - range(length)]];
def transpose: . as $rows | [range(map(_walkable | length) | max // 0) as $column | $rows | map(.[$column])];
def combinations: reduce .[] as $choices ([[]]; [.[] as $start | $choices[] | $start + [.]]) | .[];
def combinations($count): [range($count) as $_ | .] | combinations;
def flatten($depth):
  def elements($depth): .[] | if type == "array" and $depth != 0 then elements($depth - 1) end;
  if $depth < 0 then error("flatten takes no negative depth") else [elements($depth)] end;
def flatten: flatten(infinite);
def toarray: if type == "array" then . else [.] end;

# Numbers
def gamma: lgamma;
def nearbyint: rint;

# Strings
def implode: map(trunc | if . < 0 or . > 1114111 or . >= 55296 and . <= 57343 then 65533 end) | _implode;
def trimstr($end): ltrimstr($end) | rtrimstr($end);
def toboolean:
  if . == true or . == "true" then true elif . == false or . == "false" then false
  else error("cannot parse \(tojson) as a boolean") end;
def @json: tojson;
# Nothing is found in bytes that are not UTF-8, not even the empty pattern.
def @urid:
  tostring | if test("%(?![0-9a-fA-F]{2})"; null) or (decode_uri | tobytes | test(""; null) | not)
  then error("\(tojson) is not a valid URI encoding") else decode_uri end;
def format($name):
  if $name == "text" then @text elif $name == "json" then @json elif $name == "csv" then @csv
  elif $name == "tsv" then @tsv elif $name == "html" then @html elif $name == "uri" then @uri
  elif $name == "urid" then @urid elif $name == "sh" then @sh elif $name == "base64" then @base64
  elif $name == "base64d" then @base64d elif $name == "hex" then @hex
  else error("\($name) is not a format") end;

# Regular expressions. With one argument, it may be an array of the pattern and the flags.
def _pattern_and_flags: if type == "array" then . else [., null] end;
def test($regex): ($regex | _pattern_and_flags) as [$pattern, $flags] | test($pattern; $flags);
def match($regex): ($regex | _pattern_and_flags) as [$pattern, $flags] | match($pattern; $flags);
def capture($regex): ($regex | _pattern_and_flags) as [$pattern, $flags] | capture($pattern; $flags);
def scan($pattern; $flags): match($pattern; "g" + $flags) | if .captures == [] then .string else [.captures[].string] end;
def scan($pattern): scan($pattern; null);
def split($pattern; $flags): _split($pattern; "g" + $flags);
def splits($pattern; $flags): split($pattern; $flags)[];
def splits($pattern): splits($pattern; null);
def sub($pattern; replacement; $flags): _sub($pattern; $flags; replacement);
def sub($pattern; replacement): _sub($pattern; null; replacement);
def gsub($pattern; replacement; $flags): _sub($pattern; "g" + $flags; replacement);
def gsub($pattern; replacement): _sub($pattern; "g"; replacement);
