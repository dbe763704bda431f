<?php
// Three holders: the lists in a bounded cache, a chain of two classes, and an array whose owner changes class.
class User
{
    public $visits = [];
}

class Open
{
    public $inner;
    public $log = [];
}

class Closed
{
    public $inner;
    public $log = [];
}

$users = [];
$handler = null;
$state = new Open;

function job($n)
{
    global $users, $handler, $state;
    if ($n < 700) {
        $users[$n] = new User;
    }
    $users[$n % 700]->visits[] = $n;

    $wrapper = $n % 3 ? new Open : new Closed;
    $wrapper->inner = $handler;
    $handler = $wrapper;

    $next = $n % 2 ? new Open : new Closed;
    $next->log = $state->log;
    $state = $next;
    $state->log[] = $n;
}
