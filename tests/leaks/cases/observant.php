<?php
// Writes to the file $LOG all that a look at the heap might change, and every hook that it might run.
function record($line)
{
    file_put_contents(getenv('LOG'), "$line\n", FILE_APPEND);
}

class Hooks extends SplObjectStorage
{
    public $self;

    function __get($name) { record('__get'); }
    function __debugInfo(): array { record('__debugInfo'); return []; }
    function __toString(): string { record('__toString'); return ''; }
    function count(int $mode = COUNT_NORMAL): int { record('count'); return 0; }
    function __destruct() { record('__destruct ' . spl_object_id($this)); }
}

function suspended()
{
    try {
        yield;
        record('generator resumed');
    } finally {
        record('generator ended');
    }
}

spl_autoload_register(function () { record('autoload'); });
$generator = suspended();
$generator->current();
$live = [new Hooks, new DateTime('2020-01-01'), new ArrayObject([new stdClass]), new SplFixedArray(2)];

function work($n)
{
    static $bytes;
    global $live;
    $garbage = new Hooks;
    $garbage->self = $garbage;
    $live[] = new stdClass;
    if ($n % 40 == 39) {
        record('collected ' . gc_collect_cycles());
    }
    ob_start();
    debug_zval_dump($live[4]);
    $status = gc_status();
    record(ob_get_clean() . "$status[roots] $status[runs] " . ($n > 1 ? memory_get_usage() - $bytes : 0));
    $bytes = memory_get_usage();
}

if (isset($argv[1])) {
    for ($n = 0; $n < $argv[1]; $n++) {
        work($n);
    }
} else {
    function job($n) { work($n); }
}
