<?php
// Rings of 50 objects that die young. 40,000 jobs.
class Link { public $next; }
function job($n) {
    $head = new Link;
    $tail = $head;
    for ($i = 1; $i < /*length*/50; $i++) {
        $link = new Link;
        $tail->next = $link;
        $tail = $link;
    }
    $tail->next = $head;
}
