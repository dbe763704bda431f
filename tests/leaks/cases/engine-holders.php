<?php
// Holders that only a real PHP has.
class Entry
{
    function close() {}
}

function remember($key)
{
    static $seen = [];
    $seen[$key] = true;
}

function makeLog()
{
    $lines = [];
    return function ($line) use (&$lines) { $lines[] = $line; };
}

function consume()
{
    for ($got = []; ; ) {
        $got[] = yield;
    }
}

const BAG = new ArrayObject;
$log = makeLog();
$consumer = consume();
$fiber = new Fiber(function () {
    for ($inbox = []; ; ) {
        $inbox[] = Fiber::suspend();
    }
});
$fiber->start();
$storage = new SplObjectStorage;
$queue = new SplQueue;
$record = new stdClass;
$weak = new WeakMap;

function job($n)
{
    global $log, $consumer, $fiber, $storage, $queue, $record, $weak;
    remember("key $n");
    $log("line $n");
    $consumer->send($n);
    $fiber->resume($n);
    $storage[new Entry] = $n;
    $queue[] = $n;
    $record->{"field $n"} = $n;
    BAG->append($n);
    $GLOBALS["variable$n"] = $n;
    set_error_handler([new Entry, 'close']);
    register_shutdown_function([new Entry, 'close']);
    spl_autoload_register(function () use ($n) {});

    // No holder: the next collection removes these entries.
    $key = new stdClass;
    $key->self = $key;
    $weak[$key] = "value $n";
}
