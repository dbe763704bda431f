<?php
// A batch grows for 100 jobs, and then its 100,000 objects die all at once.
class Batch { public array $entities = []; }
class Entity { public ?Batch $batch = null; public string $data = ''; }
$batch = null;
function job(int $n): void {
    global $batch;
    if ($n % 100 == 0) {
        $batch = new Batch;
    }
    for ($i = 0; $i < 1000; $i++) {
        $entity = new Entity;
        $entity->batch = $batch;
        $entity->data = str_repeat('e', 40);
        $batch->entities[] = $entity;
    }
}
