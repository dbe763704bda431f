<?php
// Several holders at once, in the part of PHP that the models run, beside sizes that are bounded.
class Registry
{
    public static $all = [];
}

class Item
{
    public $next;
    public $text = '';
    public $log = [];
}

$rare = $cache = $recent = $batch = $items = [];
$routes = ['quiet' => [1], 'busy' => []];
$head = null;
$output = new Item;
for ($i = 0; $i < 40; $i++) {
    $items[] = new Item;
}

function job($n)
{
    global $rare, $cache, $recent, $batch, $items, $routes, $head, $output;
    Registry::$all[] = new Item;
    $routes['busy'][] = $n;
    $items[$n % 40]->log[] = $n;
    $output->text .= "SECRET $n";
    $link = new Item;
    $link->next = $head;
    $head = $link;
    if ($n % 50 == 0) {
        $rare[] = str_repeat('SECRET', 100);
    }

    $cache[$n % 700] = new Item;
    $recent[$n] = new Item;
    unset($recent[$n - 300]);
    $batch[] = new Item;
    if ($n % 130 == 129) {
        $batch = [];
    }
}
