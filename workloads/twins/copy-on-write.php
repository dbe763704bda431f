<?php
// A large array is passed by value; one call in ten writes to it and pays for the copy. 20,000 jobs.
class Store { public $table; }
$store = new Store;
for ($i = 0; $i < /*elements*/10000; $i++) { $store->table[] = str_repeat('v', /*bytes*/16); }
function read($table, $n) { return $table[$n % /*elements*/10000]; }
function write($table, $n) { $table[$n % /*elements*/10000] = $n; }
function job($n) {
    global $store;
    if ($n % /*write-every*/10 == 0) { write($store->table, $n); } else { read($store->table, $n); }
}
