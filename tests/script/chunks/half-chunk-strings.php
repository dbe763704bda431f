<?php
// Each string takes a whole chunk, so PHP is charged twice the bytes that are in use. 100 jobs.
$blobs = [];

function job($n)
{
    global $blobs;
    $blobs[$n % 80] = str_repeat('b', 1024 * 1024);
}
