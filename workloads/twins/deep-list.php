<?php
// Long lists, singly linked in even jobs and doubly in odd ones: one release frees a whole chain. 100 jobs.
class Cell { public $next; public $previous; }
function job($n) {
    $head = new Cell;
    for ($i = 1; $i < /*length*/20000; $i++) {
        $cell = new Cell;
        $cell->next = $head;
        if ($n % 2 == 1) { $head->previous = $cell; }
        $head = $cell;
    }
}
