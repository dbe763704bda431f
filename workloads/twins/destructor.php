<?php
// Cycles with destructors, one in a hundred of which resurrects its object into a pool. 10,000 jobs.
class Connection {
    public $self;
    public $id;
    function __destruct() {
        global $pool;
        if ($this->id % /*resurrect-every*/100 == 0) { $pool[$this->id % /*pool-ids*/6400] = $this; }
    }
}
$pool = array();
function job($n) {
    for ($i = 0; $i < /*objects*/50; $i++) {
        $connection = new Connection;
        $connection->id = $n * /*objects*/50 + $i;
        $connection->self = $connection;
    }
}
