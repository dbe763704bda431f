<?php
// Many strings grow in step, through every small size and then page by page. 60 jobs.
$texts = array_fill(0, 1000, '');

function job($n)
{
    global $texts;
    for ($i = 0; $i < 1000; $i++) {
        $texts[$i] .= str_repeat('t', 20 * $n + 1);
    }
}
