<?php
// php holes.php CYCLEBENCH PHP STRATEGY: a list of 8 with each of its 256 patterns of holes, and
// larger lists with seeded patterns, take the binary's bytes after each kind of write.
require __DIR__ . '/support.php';

const SCRIPT = <<<'PHP'
    <?php
    function bytes_after($length, $holes, $write, $is_shared)
    {
        $start = memory_get_usage();
        $list = [];
        for ($i = 0; $i < $length; $i++) { $list[] = $i; }
        for ($i = 0; $i < $length; $i++) { if ($holes >> $i % 31 & 1) { unset($list[$i]); } }
        $other = $is_shared ? $list : null;
        if ($write == 0) { $list[] = 1; }
        elseif ($write == 1) { $list['name'] = 1; }
        elseif ($write == 2) { $list[$length >> 1] = 1; }
        elseif ($write == 3) { $list[2 * $length - 1] = 1; }
        elseif ($write == 4) { $list[4 * $length] = 1; }
        elseif ($write == 5) { $list[-1] = 1; }
        else { for ($i = 0; $i < $length; $i++) { $list[] = $i; } }
        return memory_get_usage() - $start;
    }
    function show($length, $holes)
    {
        echo "$length with holes $holes:";
        for ($case = 0; $case < 14; $case++) { echo ' ', bytes_after($length, $holes, $case % 7, $case >= 7); }
        echo "\n";
    }
    for ($holes = 0; $holes < 256; $holes++) { show(8, $holes); }
    mt_srand(1);
    foreach ([15, 16, 17, 32, 64, 128] as $length) {
        for ($count = 0; $count < 20; $count++) {
            show($length, mt_rand());
            show($length, mt_rand() & mt_rand() & mt_rand());
            show($length, mt_rand() | mt_rand());
        }
    }
    PHP;

[, , $php, $strategy] = $argv;
require_version($php, $strategy);
check_against_php('holes', $php, $strategy, write_script(SCRIPT));
finish(1);
