<?php
// The same with no gc_mem_caches(): PHP frees the empty pages when it meets the limit. 8 jobs.
ini_set('memory_limit', '40M');

function job($n)
{
    for ($i = 0; $i < 30000; $i++) {
        $rows[] = str_repeat('r', 100 * ($n + 1));
    }
}
