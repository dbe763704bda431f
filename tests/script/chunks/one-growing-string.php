<?php
// One string grows to 30 MB, and is copied whenever the addresses after it are taken. 10,000 jobs.
$piece = str_repeat('p', 3000);
$text = '';

function job($n)
{
    global $piece, $text;
    $text .= $piece;
}
