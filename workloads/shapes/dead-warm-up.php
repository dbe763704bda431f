<?php
// A large old graph dies early, and the heap never grows again. A collector that waits for growth
// keeps it: compare garbage_bytes.
class Part { public ?Part $owner = null; public array $parts = []; }
$model = new Part;
for ($i = 0; $i < 300000; $i++) {
    $part = new Part;
    $part->owner = $model;
    $model->parts[] = $part;
}
unset($part);
function job(int $n): void {
    global $model;
    if ($n == 10) {
        $model = null;
    }
    for ($i = 0; $i < 1000; $i++) {
        $young = new Part;
        $young->owner = $young;
    }
}
