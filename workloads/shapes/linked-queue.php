<?php
// A doubly linked queue is cut at its old end. Old garbage points at younger nodes, and the live
// part is one chain that no marker can split.
class Item { public ?Item $newer = null; public ?Item $older = null; }
$newest = new Item;
$cuts = [];
function job(int $n): void {
    global $newest, $cuts;
    for ($i = 0; $i < 1500; $i++) {
        $item = new Item;
        $item->older = $newest;
        $newest->newer = $item;
        $newest = $item;
    }
    if ($n >= 50) {
        $cuts[$n % 50]->older = null;
    }
    $cuts[$n % 50] = $newest;
}
