<?php

trap('a generator that waits inside try and finally', function () {
    $box = new Node();
    $finished = new ArrayObject();
    $box->next = (function (Node $box, object $leaf) use ($finished) {
        try {
            yield 1;
        } finally {
            $finished[] = $box->next instanceof Generator;
            churn();
        }
    })($box, leaf('waiting'));
    $box->next->current();
    expect_kept('waiting');
    unset($box);
    expect_freed('waiting');
    check(!collects() || (array) $finished === [true], 'finally runs once, on whole objects');
});

trap('a generator with a symbol table, a pending call and a loop', function () {
    $box = new Node();
    $box->next = (function (Node $box) {
        $name = 'hidden';
        $$name = [$box, leaf('variable')];
        foreach ([$box, leaf('loop')] as $unused) {
            note([$box, leaf('argument')], yield);
        }
    })($box);
    $box->next->current();
    expect_kept('variable', 'loop', 'argument');
    unset($box);
    expect_freed('variable', 'loop', 'argument');
});

trap('a generator whose destructor has run, and that never started', function () {
    $box = new Node();
    $box->next = (function (Node $box, object $leaf) {
        yield get_defined_vars();
    })($box, leaf('unstarted'));
    unset($box);
    expect_freed('unstarted');
});

trap('generators that delegate to one', function () {
    $box = new Node();
    $inner = (function (Node $box, object $leaf) {
        yield from [1, $box, 3];
    })($box, leaf('inner'));
    $outer = fn (Generator $inner) => yield from $inner;
    $box->next = [$outer($inner), $kept = $outer($inner)];
    $box->next[0]->current();
    $kept->current();
    unset($box, $inner);
    expect_kept('inner');
    $kept->next();
    unset($kept);
    expect_freed('inner');
});

trap('a run inside a generator', function () {
    $box = new Node();
    $box->next = (function (Node $box, object $leaf) {
        expect_kept('running');
        yield;
    })($box, leaf('running'));
    $generator = $box->next;
    unset($box);
    $generator->current();
    unset($generator);
    expect_freed('running');
});

trap('a run while a generator frees what it still lists', function () {
    $generator = (function (object $leaf) {
        try {
            foreach ([1, new Finalized(fn () => gc_collect_cycles())] as $value) {
                yield $value;
            }
        } finally {
            check(Leaves::$watched['closing']->get() === $leaf, 'its variables are kept');
        }
    })(leaf('closing'));
    $generator->current();
    gc_collect_cycles();
    $onlyRoot = $generator;
    unset($onlyRoot, $generator);
    expect_freed('closing');
});
