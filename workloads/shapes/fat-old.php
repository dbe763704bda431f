<?php
// Few cycles hold much memory and die old, among many small ones that die young.
class Buffer { public ?Buffer $self = null; public string $data = ''; }
$recent = [];
function job(int $n): void {
    global $recent;
    $buffer = new Buffer;
    $buffer->self = $buffer;
    $buffer->data = str_repeat('f', 500000);
    $recent[$n % 32] = $buffer;
    for ($i = 0; $i < 1000; $i++) {
        $small = new Buffer;
        $small->self = $small;
    }
}
