<?php
// Short results of sprintf(), each of which stays in PHP's working buffer. 50,000 jobs.
$labels = [];

function job($n)
{
    global $labels;
    $labels[] = sprintf('row %d', $n);
}
