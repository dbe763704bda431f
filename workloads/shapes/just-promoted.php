<?php
// Cycles that die just after a young collection has found them alive. Their lifetime doubles
// every 125 jobs, from 250 allocations to 32,000, so that some phase suits any nursery.
class Task { public ?Task $self = null; public string $data = ''; }
$window = [];
$lifetime = 0;
function job(int $n): void {
    global $window, $lifetime;
    if ($n % 125 == 0) {
        $lifetime = $n % 1000 == 0 ? 250 : $lifetime * 2;
        $window = [];
    }
    for ($i = 0; $i < 1500; $i++) {
        $task = new Task;
        $task->self = $task;
        $task->data = str_repeat('t', 40);
        $window[($n * 1500 + $i) % $lifetime] = $task;
    }
}
