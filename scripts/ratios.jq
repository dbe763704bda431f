# Turns results files into a Markdown table of each cell beside its baseline. The ratios and their
# words are `run`'s own. $figure is a timed figure's name, or "all". A missing figure shows as "-".

def fixed($places):
  if . == null then "-"
  else pow(10; $places) as $scale | (. * $scale | round) as $units
    | "\($units / $scale | floor).\($units % $scale + $scale | tostring | .[1:])"
  end;
def in_units($unit; $places): if . == null then null else . / $unit end | fixed($places);
def ms: in_units(0.001; if . != null and . < 0.001 then 3 else 1 end);
def mib: in_units(1048576; 1);
def percent: if . == null then "-" else "\(. * 100 | round)%" end;

def geometric_mean:
  if any(. == null) then null elif any(. == 0) then 0 else map(log) | add / length | exp end;

def line: "| " + join(" | ") + " |";
def table($heading; rows): ($heading, ["---", "---"] + ($heading[2:] | map("---:")), rows | line), "";

def workload: .workload | sub(".*/"; "") | rtrimstr(".php");
def strategy: "`\(.strategy)`";
def words($name): .ratio_words[$name] // "-";
def mean($name): map(.ratios[$name].value) | geometric_mean
  | if . == null then "-" else "\(fixed(2)) of the baseline" end;

def one_figure:
  table(["Workload", "Strategy", "ms", "Baseline, ms", "Ratio (95% interval)"];
    (.[] | [workload, strategy, (., .base | .[$figure] | ms), words($figure)]),
    (group_by(.strategy)[] | ["geometric mean", (.[0] | strategy), "", "", mean($figure)]));

def both(figure): "\(.base | figure) → \(figure)";
def share_in_gc: if .gc_seconds then .gc_seconds / .wall_seconds else null end;
def memory: if .status == "ok" then .peak_bytes + (.collector_bytes // 0) else null end;

def all_figures:
  table(["Workload", "Strategy", "Wall, ms", "Ratio (95% interval)", "In GC", "Longest pause, ms",
         "Longest job, ms", "Utilisation, 10 ms", "Memory, MiB"];
    (.[] | [workload, strategy, both(.wall_seconds | ms), words("wall_seconds"),
            both(share_in_gc | percent), both(.pause_max_seconds | ms), both(.job_max_seconds | ms),
            both(.utilisation["10ms"] | percent), both(memory | mib)]),
    (group_by(.strategy)[] | ["geometric mean", (.[0] | strategy), "", mean("wall_seconds"),
                              mean("gc_seconds"), mean("pause_max_seconds"), mean("job_max_seconds"), "", ""]));

def failures: .[] | select(.status != "ok")
  | "`\(.workload)` on `\(.strategy)`: \(.status): \(.message)", "";

# Every cell but the baselines, with its own as `base`.
def compared: . as $all | to_entries
  | map(select(.value.baseline != null and .value.baseline != .key).value | .base = $all[.baseline]);

map(.results)
| (map(compared) | add | if $figure == "all" then all_figures else one_figure end), (add | failures)
