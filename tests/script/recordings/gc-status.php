<?php
// The keys of gc_status(), and what those that came with 8.3 show.
class Watcher
{
    public $self;

    function __destruct()
    {
        echo 'in a run: ', (int) (gc_status()['running'] ?? -1), "\n";
    }
}

foreach (gc_status() as $key => $value) {
    echo $key, ' ';
}
$watcher = new Watcher;
$watcher->self = $watcher;
$watcher = null;
gc_collect_cycles();
for ($i = 0; $i < 70000; $i++) {
    $object = new stdClass;
    $live[] = $object;
}
$status = gc_status();
if (isset($status['running'])) {
    var_dump($status['running'], $status['protected'], $status['full'], $status['buffer_size']);
    var_dump($status['free_time'] > 0, $status['destructor_time'] > 0);
    var_dump($status['collector_time'] > $status['free_time'] + $status['destructor_time']);
    var_dump($status['application_time'] > $status['collector_time']);
}

/* expect php73
runs collected threshold roots in a run: -1
*/

/* expect php82
runs collected threshold roots in a run: -1
*/

/* expect php85
running protected full runs collected threshold buffer_size roots application_time collector_time destructor_time free_time in a run: 1
bool(false)
bool(false)
bool(false)
int(65536)
bool(true)
bool(true)
bool(true)
bool(true)
*/
