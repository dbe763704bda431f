# Turns the results files of one section of ratios.sh ($section) into Markdown.
# A figure that is missing stays null, shows as "-", and misses any target that depends on it.

def fixed($places):
  if . == null then "-"
  else pow(10; $places) as $scale | (. * $scale | round) as $units
    | "\($units / $scale | floor).\($units % $scale + $scale | tostring | .[1:])"
  end;
def in_units($unit; $places): if . == null then null else . / $unit end | fixed($places);
def ms: in_units(0.001; if . != null and . < 0.001 then 3 else 1 end);
def mib: in_units(1048576; 1);

def ratio(above; below): above as $a | below as $b
  | if $a == null or $b == null or $b == 0 then null else $a / $b end;
def of_all(summary): if length == 0 or any(. == null) then null else summary end;
def median: of_all(sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2);

# The median of the two entries' ratios in each round. Their measurements are neighbours in time, so
# a change in the machine's speed cancels; in a ratio of two medians it does not.
def paired($figure; above; below): [above, below | if .[$figure] then .samples[$figure] else [] end]
  | transpose | map(ratio(.[0]; .[1])) | median;
def geometric_mean: of_all(if any(. == 0) then 0 else map(log) | add / length | exp end);

def line: "| " + join(" | ") + " |";
def table($heading; row): ($heading | line), ($heading | ["---"] + (.[1:] | map("---:")) | line),
  (.[] | [.name] + row | line), "";

# Each target is [what, figure, bound in words, whether it is met].
def at_most($what; $bound): [$what, fixed(2), "at most \($bound)", . != null and . <= $bound];
def at_least($what; $bound): [$what, fixed(2), "at least \($bound)", . != null and . >= $bound];
def targets(each): (["Target", "Measured", "Bound", "Met"] | line), "|---|---:|---|---|",
  (each | .[3] |= (if . then "yes" else "**no**" end) | line), "";

# The entries of each workload: `a` is the one that passes the test, and `b` is the other.
def pairs(is_a): group_by(.workload) | map({
  name: (.[0].workload | sub(".*/"; "") | rtrimstr(".php")),
  a: first(.[] | select(is_a)),
  b: first(.[] | select(is_a | not))
});
def with_ratio($figure): map(.ratio = paired($figure; .a; .b));
def time_table($a; $b; figure):
  table(["Workload", "\($a), ms", "\($b), ms", "Ratio"];
        [(.a, .b | figure | ms), (.ratio | fixed(2))]);
def against_real($figure): pairs(.strategy != "real") | with_ratio($figure);
def real_name: "PHP \(.[0].b.version)";

def generators: against_real("wall_seconds")
  | "### C generators against real PHP: `wall_seconds`", "",
    time_table("`php82`"; real_name; .wall_seconds),
    targets(map(.ratio) | (geometric_mean | at_most("Geometric mean"; 0.8)),
                          (of_all(max) | at_most("Highest"; 1.2)));

def collector: against_real("gc_seconds") | real_name as $real
  | map(select(.b.gc_seconds == null or .b.gc_seconds > 0.05))
  | "### The collector against real PHP's, where that takes over 50 ms: `gc_seconds`", "",
    time_table("`php85`"; $real; .gc_seconds),
    targets(map(.ratio) | (of_all(min) | at_least("Lowest"; 0.6)),
                          (of_all(max) | at_most("Highest"; 1.3)));

def scripts: against_real("wall_seconds")
  | "### Twins as scripts against real PHP: `wall_seconds`", "",
    time_table("`php82`"; real_name; .wall_seconds),
    targets(map(.ratio) | geometric_mean | at_most("Geometric mean"; 2));

def recorders: pairs(.recorders) | with_ratio("wall_seconds")
  | "### Recorders on against off, on `php82`: `wall_seconds`", "",
    time_table("On"; "Off"; .wall_seconds),
    targets(map(.ratio) | geometric_mean | at_most("Geometric mean"; 1.03));

def memory: if .status == "ok" then .peak_bytes + .collector_bytes else null end;
def against_php85: pairs(.strategy == "paced") | with_ratio("wall_seconds");
def gain($figure): paired($figure; .b; .a);
def both(figure): "\(.b | figure) → \(.a | figure)";
def paced_table: table(
  ["Workload", "Wall, ms", "Ratio", "Collector, ms", "Longest pause, ms", "Memory, MiB",
   "Garbage, MiB"];
  [both(.wall_seconds | ms), (.ratio | fixed(2)), both(.gc_seconds | ms),
   both(.pause_max_seconds | ms), both(memory | mib), both(.garbage_bytes | mib)]);

# [workload, figure] where the figure is worst; a missing one is worst of all.
def worst(figure; badness): map([.name, figure])
  | max_by(.[1] | if . == null then infinite else badness end);
def overall_targets:
  (worst(ratio(.a | memory | if . then [. - 1048576, 0] | max else . end; .b | memory); .)
    | .[0] as $name | .[1] | at_most("Memory less 1 MiB, times `php85`'s: highest (`\($name)`)"; 1.25)),
  (worst(.ratio; .)
    | .[0] as $name | .[1] | at_most("Wall time, times `php85`'s: highest (`\($name)`)"; 1.1)),
  (map(.a.leaked_bytes) | of_all(add) | ["Bytes leaked", (. // "-" | tostring), "none", . == 0]);
def live_graph_targets:
  map(select(.name | IN("daemon", "live-graph", "syntax-tree", "trickle")))
  | (map(gain("gc_seconds")) | geometric_mean
      | at_least("Collector time, times lower: geometric mean of the four"; 8)),
    (map(gain("wall_seconds")) | geometric_mean
      | at_least("Wall time, times lower: geometric mean of the four"; 2.5)),
    (.[] | .name as $name | gain("pause_max_seconds")
      | at_least("Longest pause, times lower: `\($name)`"; 20));

def paced($limited): against_php85
  | "### `php85` → `paced`", "", paced_table,
    "The four are `daemon`, `live-graph`, `syntax-tree` and `trickle`.", "",
    targets(live_graph_targets, overall_targets,
            ($limited[] | select(.strategy == "paced").status
              | ["`fat-cycle` under `--memory-limit 16M`", ., "ok", . == "ok"]));

def shapes: against_php85 | "### `php85` → `paced`, on other shapes", "", paced_table;

def failures: .[] | select(.status != "ok")
  | "`\(.workload)` on `\(.strategy)`: \(.status): \(.message)", "";

map(.results)
| if $section == "paced" then .[1] as $limited | .[0] | paced($limited), failures
  else add
    | if $section == "generators" then generators
      elif $section == "collector" then collector
      elif $section == "scripts" then scripts
      elif $section == "recorders" then recorders
      else shapes
      end, failures
  end
