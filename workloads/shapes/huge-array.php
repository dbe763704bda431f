<?php
// One hash of 200,000 cycles is copied, refilled and rehashed while a marker may be half way
// through it.
class Entry { public ?Entry $self = null; }
$table = [];
$snapshot = null;
function job(int $n): void {
    global $table, $snapshot;
    if ($n % 50 == 0) {
        $snapshot = $table;
    }
    for ($i = $n * 1000; $i < ($n + 1) * 1000; $i++) {
        $entry = new Entry;
        $entry->self = $entry;
        $table[$i * 3] = $entry;
        unset($table[($i - 200000) * 3]);
    }
}
