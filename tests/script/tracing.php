<?php
// php tracing.php CYCLEBENCH SEEDS FILE...: each strategy with no counts prints what the model of
// its engine prints, for the files and for generated scripts, apart from counts and its two traits.
//
// It collects as often as it can, and after each collection a destructor builds a string. So it
// shows if the script machine keeps a pointer into the heap, or its text, across an operation.
require __DIR__ . '/support.php';
require __DIR__ . '/generators/grammar.php';
require __DIR__ . '/generators/values.php';

const NOISE = 'class Noise { public $self; static $left = 2000;'
    . ' static function make() { $noise = new Noise; $noise->self = $noise; }'
    . ' function __destruct() { str_pad("", 1000 - self::$left % 1000, "?"); if (self::$left-- > 0) self::make(); } }'
    . ' Noise::make();';

function eager_options(string $strategy): array
{
    $options = [];
    foreach (strategies()[$strategy]['options'] as ['name' => $name, 'minimum' => $minimum]) {
        if ($name !== 'large-block') { // its minimum would keep most blocks from moving
            array_push($options, '--set', "$name=$minimum");
        }
    }
    return $options;
}

// Object numbers, counts and the marks of references are left out. If the script has destructors,
// so is the order of lines.
function comparable(array $result, bool $has_destructors): string
{
    $lines = explode("\n", preg_replace(['/#\d+ /', '/(?<= )&/', '/refcount=\d+, is_ref=\d/'], '', implode("\n", $result)));
    if ($has_destructors) {
        sort($lines);
    }
    return implode("\n", $lines);
}

function check(string $what, string $text): void
{
    $has_destructors = str_contains($text, '__destruct');
    $text = str_replace('gc_collect_cycles()', '(0 * gc_collect_cycles())', $text);
    $file = write_script(preg_replace('/<\?php(\s+declare\(.*?\);)?/', '$0 ' . addcslashes(NOISE, '$'), $text, 1));
    $expected = [];
    foreach (strategies_with(is_uncounted: true) as $strategy) {
        $engine = engine_of($strategy);
        $expected[$engine] ??= comparable(execute($engine, $file), $has_destructors);
        $got = comparable(execute($strategy, $file, ...eager_options($strategy)), $has_destructors);
        check_same("$what on $strategy", $expected[$engine], $got, file($file));
        $GLOBALS['checked']++;
    }
}

$checked = 0;
foreach (array_slice($argv, 3) as $file) {
    check($file, file_get_contents($file));
}
for ($seed = 1; $seed <= $argv[2]; $seed++) {
    mt_srand($seed);
    check("values seed $seed", generate());
}
finish($checked);
