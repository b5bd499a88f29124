# Where jaq differs from jq in ways that would surprise, or would walk a whole message.
def del(f): delpaths([path(f)]);
def join($separator):
  reduce .[] as $item (null; if . == null then "" else . + $separator end + ($item | if . == null then "" else tostring end))
  // "";
def from_entries:
  reduce .[] as $entry ({}; . + {
    ($entry | first((.key?, .k?, .name?, .Name?, .K?, .Key?) | values) // tojson):
      ($entry | if has("v") then .v elif has("Value") then .Value else .value end)
  });
def with_entries(f): to_entries | map(f) | from_entries;
def pick(f):
  def copy($from; $path):
    if $path == [] then $from
    else (. // if $from | type == "object" then {} else null end) | .[$path[0]] |= copy($from[$path[0]]; $path[1:]) end;
  . as $whole | reduce path(f) as $path (null; copy($whole; $path));

# Bytes already read as base64.
def @base64: if type == "string" then . else tojson end | tobytes | tostring;
def @base64d: decode_text // (tostring | decode_base64);

# What jq has and jaq's library lacks.
def @csv:
  map(if type == "string" then "\"" + (tostring | split("\"") | join("\"\"")) + "\""
      elif . >= [] then error("an array or object cannot be a cell of CSV") end)
  | join(",");
def @tsv:
  def replace($old; $new): split($old) | join($new);
  map(if type == "string" then tostring | replace("\\"; "\\\\") | replace("\t"; "\\t") | replace("\n"; "\\n") | replace("\r"; "\\r")
      elif . >= [] then error("an array or object cannot be a cell of TSV") end)
  | join("\t");
def IN(candidates): . as $value | any(candidates; . == $value);
def IN(source; candidates): any(source | IN(candidates); .);
def INDEX(source; key): reduce source as $row ({}; .[$row | key | tostring] = $row);
def INDEX(key): INDEX(.[]; key);
def leaf_paths: paths(. < []);
def toarray: if type == "array" then . else [.] end;
def trimstr($end): ltrimstr($end) | rtrimstr($end);
