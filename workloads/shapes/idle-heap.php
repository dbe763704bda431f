<?php
// A large heap that no job touches, beside small cycles that die old. PHP's collectors never walk
// that heap; one that marks from the roots does.
class Record { public ?Record $next = null; }
class Session { public ?Session $self = null; public string $data = ''; }
$records = [];
for ($i = 0; $i < 500000; $i++) {
    $records[] = new Record;
}
$sessions = [];
function job(int $n): void {
    global $sessions;
    for ($i = 0; $i < 1000; $i++) {
        $session = new Session;
        $session->self = $session;
        $session->data = str_repeat('s', 100);
        $sessions[($n * 1000 + $i) % 50000] = $session;
    }
}
