<?php
// Several kinds of cycle, in the part of PHP that the models run. Nothing leaks.
class Widget
{
    public $onClick;

    function __construct()
    {
        $this->onClick = function () { return $this; };
    }
}

class Node
{
    public $parent;
    public $children = [];
}

class Link
{
    public $next;
}

class Knot
{
    public $left;
    public $right;
}

class Connection
{
    public $self;

    function __destruct() {}
}

class Index
{
    public $byName = [];
}

function job($n)
{
    new Widget;

    $root = new Node;
    for ($i = 0; $i <= $n % 7; $i++) {
        $child = new Node;
        $child->parent = $root;
        $root->children[] = $child;
    }

    $first = $last = new Link;
    for ($i = 0; $i <= $n % 9; $i++) {
        $last->next = new Link;
        $last = $last->next;
    }
    $last->next = $first;

    $knot = new Knot;
    $knot->left = $knot->right = $knot;

    for ($i = 0; $i < 12; $i++) {
        $connection = new Connection;
        $connection->self = $connection;
    }

    $index = new Index;
    $index->byName[str_repeat('a', $n % 30) . str_repeat('b', $n % 31)] = $index;

    $array = [];
    $array['self'] = &$array;
}
