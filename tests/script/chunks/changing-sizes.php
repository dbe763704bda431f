<?php
// Each job fills the heap with another size. Only gc_mem_caches() frees the last one's pages,
// and it cannot free those in which a string survives. 8 jobs.
$survivors = [];

function job($n)
{
    global $survivors;
    for ($i = 0; $i < 30000; $i++) {
        $rows[] = str_repeat('r', 100 * ($n + 1));
    }
    for ($i = 0; $n % 4 == 0 && $i < 30000; $i += 8) {
        $survivors[] = $rows[$i];
    }
    $rows = null;
    gc_mem_caches();
}
