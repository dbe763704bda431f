<?php

trap('a suspended fiber in a cycle', function () {
    $box = new Node();
    $unwound = new ArrayObject();
    $box->next = new Fiber(function (Node $box, object $leaf) use ($unwound) {
        try {
            extract(['hidden' => $box]);
            Fiber::suspend();
        } finally {
            $unwound[] = true;
            churn();
        }
    });
    $box->next->start($box, leaf('suspended'));
    expect_kept('suspended');
    unset($box);
    expect_freed('suspended');
    check(!collects() || count($unwound) === 1, 'the fiber unwinds once');
});

trap('a fiber suspended inside a generator', function () {
    $box = new Node();
    $box->data = (function (Node $box, object $leaf) {
        yield Fiber::suspend();
    })($box, leaf('both'));
    $box->next = new Fiber(fn (Node $box) => $box->data->current());
    $box->next->start($box);
    expect_kept('both');
    $box->next->resume();
    unset($box);
    expect_freed('both');
});

trap('runs inside fibers that take turns', function () {
    $fibers = [];
    for ($i = 0; $i < 3; $i++) {
        $fibers[] = $fiber = new Fiber(function () use ($i) {
            $mine = ring(new Node());
            $mine->data = leaf("fiber $i");
            for ($turn = 0; $turn < 3; $turn++) {
                ring(new Finalized(fn () => churn(2)));
                Fiber::suspend();
                expect_kept("fiber $i");
            }
        });
        $fiber->start();
    }
    for ($turn = 0; $turn < 9; $turn++) {
        $fibers[$turn % 3]->resume();
    }
    expect_freed('fiber 0', 'fiber 2');
});

trap('a destructor suspends during a run', function () {
    $parked = new ArrayObject();
    $refusals = new ArrayObject();
    $fiber = new Fiber(function () use ($parked, $refusals) {
        for ($i = 0; $i < 3 && collects(); $i++) {
            ring(new Finalized(function ($self) use ($parked, $refusals) {
                try {
                    $parked[] = Fiber::getCurrent();
                    Fiber::suspend();
                    check($self->data instanceof stdClass, 'the object is whole');
                } catch (FiberError) {
                    $refusals[] = true;
                }
            }))->data = leaf("parked $i");
        }
        collect();
    });
    $fiber->start();
    check($fiber->isTerminated(), 'the run is never left half done');
    if (!collects()) {
        return;
    }
    check(count($refusals) === (PHP_VERSION_ID < 80400 ? 3 : 0), 'only PHP 8.4 and later may switch');
    if (PHP_VERSION_ID >= 80400) {
        expect_kept('parked 0', 'parked 1', 'parked 2');
        $parked[0]->resume();
        $parked[1]->resume();
    }
    $parked->exchangeArray([]);
    expect_freed('parked 0', 'parked 1', 'parked 2');
});

trap('a destructor suspends, and nothing holds its fiber', function () {
    (new Fiber(function () {
        for ($i = 0; $i < 2 && collects(); $i++) {
            ring(new Finalized(function () use ($i) {
                try {
                    Fiber::suspend();
                } finally {
                    note("unwound $i");
                }
            }))->data = leaf("dropped $i");
            expect_freed("dropped $i");
        }
    }))->start();
}, 80400);

trap('destructors throw inside a fiber', function () {
    (new Fiber(function () {
        try {
            gc_disable();
            for ($i = 0; $i < 2 && collects(); $i++) {
                ring(new Finalized(fn () => throw new LogicException("from $i")));
            }
            gc_collect_cycles();
            check(!collects(), 'the exceptions arrive');
        } catch (LogicException $exception) {
            note($exception->getMessage(), $exception->getPrevious()?->getMessage());
            note(array_column(array_slice($exception->getTrace(), 1, 3), 'function'));
        }
        gc_enable();
    }))->start();
});

trap('the program resumes the fiber that ran a destructor', function () {
    $box = new Node();
    $collect = function () use ($box) {
        ring(new Finalized(fn () => $box->data = Fiber::getCurrent()))->data = leaf('helped');
        expect_freed('helped');
    };
    (new Fiber($collect))->start();
    if ($box->data?->isSuspended()) {
        $box->data->resume();
    }
    (new Fiber($collect))->start();
}, 80400);
