<?php

trap('gc_disable() stops automatic runs, and no others', function () {
    $first = ring(new Node());
    $first->data = leaf('disabled');
    gc_collect_cycles();
    gc_disable();
    unset($first);
    $before = gc_status();
    churn(UNDER_VALGRIND ? 100 : 15000);
    check(!gc_enabled() && ini_get('zend.enable_gc') === '0', 'it is off');
    check(gc_status()['runs'] === $before['runs'], 'nothing runs');
    expect_freed('disabled');
    ini_set('zend.enable_gc', '1');
    check(gc_enabled(), 'it is on');
});

trap('garbage is collected unasked', function () {
    if (!UNDER_VALGRIND) {
        $before = gc_status();
        for ($i = 0; $i < 100 && gc_status()['runs'] < $before['runs'] + 2 && collects(); $i++) {
            churn(10000);
        }
        $after = gc_status();
        note($after['runs'], $after['collected'], $after['threshold'], $after['roots']);
        check(!collects() || $after['runs'] > $before['runs'], 'runs are counted');
        check(!collects() || $after['collected'] > $before['collected'], 'garbage is counted');
    }
});

trap('gc_status() between runs', function () {
    $status = gc_status();
    note(array_keys($status));
    check(!($status['running'] ?? false) && !($status['protected'] ?? false), 'nothing is running');
    check(!collects() || ($status['collector_time'] ?? 1) > 0, 'runs are timed');
});
