<?php
// A listener list keeps every batch reachable: memory grows and no collector can help. 10,000 jobs.
class Hydrator { public $self; public $rows; }
$listeners = array();
function job($n) {
    global $listeners;
    $hydrator = new Hydrator;
    $hydrator->self = $hydrator;
    for ($i = 0; $i < /*rows*/20; $i++) { $hydrator->rows[] = str_repeat('r', /*bytes*/100); }
    $listeners[] = $hydrator;
}
