<?php
// A cache of strings from a few bytes to a few megabytes, replaced at random. 4,000 jobs.
mt_srand(1);
$cache = [];

function job($n)
{
    global $cache;
    $cache[mt_rand(0, 299)] = str_repeat('c', mt_rand(1, 2 ** mt_rand(5, 22)));
}
