<?php
// A static analyser: trees with parent links stay in a cache for a while, so the cycles die old. 400 jobs.
class Node { public $parent; public $children; }
$cache = array();
function parse($parent, $depth) {
    $node = new Node;
    $node->parent = $parent;
    $node->children = array();
    for ($i = 0; $depth > 0 && $i < /*children*/3; $i++) { $node->children[] = parse($node, $depth - 1); }
    return $node;
}
function walk($node) {
    foreach ($node->children as $child) { walk($child); }
}
function job($n) {
    global $cache;
    $cache[$n % /*trees*/128] = parse(null, /*depth*/6);
    walk($cache[$n * 31 % 1009 % count($cache)]);
}
