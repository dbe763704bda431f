<?php
// Cycles with destructors die old, and one in a hundred is resurrected for a while.
class Handle {
    public ?Handle $self = null;
    public int $id = 0;
    public function __destruct() {
        global $spared;
        if ($this->id % 100 == 0) {
            $spared[$this->id % 50000] = $this;
        }
    }
}
$open = [];
$spared = [];
function job(int $n): void {
    global $open;
    for ($i = $n * 750; $i < ($n + 1) * 750; $i++) {
        $handle = new Handle;
        $handle->id = $i;
        $handle->self = $handle;
        $open[$i % 50000] = $handle;
    }
}
