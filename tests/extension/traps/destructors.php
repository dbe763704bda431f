<?php

trap('each destructor runs once, on whole objects', function () {
    $calls = new ArrayObject();
    $first = $last = new Node();
    for ($i = 0; $i < 6; $i++) {
        $last = $last->next = new Finalized(function ($self) use ($calls, $i) {
            check(is_object($self->next) && $self->data[0] === $i, 'the object is whole');
            $calls[] = $i;
        });
        $last->data = [$i, leaf("ring $i")];
    }
    $last->next = $first;
    unset($first, $last);
    expect_freed('ring 0', 'ring 5');
    note($calls->getArrayCopy());
    $calls->asort();
    check(!collects() || array_values((array) $calls) === range(0, 5), 'each ran once');
});

trap('a destructor revives its object', function () {
    $saved = new Node();
    ring(new Finalized(fn ($self) => $saved->data = $self))->data = leaf('revived');
    expect_kept('revived');
    $saved->data = null;
    expect_freed('revived');
});

trap('a destructor moves a part out, and no count changes', function () {
    $saved = new Node();
    ring(new Finalized(function ($self) use ($saved) {
        $saved->data = $self->data;
        $self->data = null;
    }))->data = [[leaf('part')]];
    expect_kept('part');
    churn();
    $saved->data = null;
    expect_freed('part');
});

trap('destructors break the cycle', function () {
    $cut = fn ($self) => $self->next = null;
    ring(new Finalized($cut))->data = leaf('alone');
    $one = new Finalized($cut);
    $one->next = new Finalized($cut);
    $one->next->next = new Node();
    $one->next->next->next = [$one, leaf('cut')];
    unset($one);
    expect_freed('alone', 'cut');
});

trap('a destructor fills the buffer, and collects', function () {
    for ($i = 0; $i < 3; $i++) {
        ring(new Finalized(function ($self) {
            churn(100);
            ring(new Finalized(fn () => churn(3)))->data = [$self->data];
            note(gc_collect_cycles(), gc_status()['running'] ?? true);
        }))->data = leaf("busy $i");
    }
    collect();
    expect_freed('busy 0', 'busy 2');
});

trap('destructors throw', function () {
    $thrown = 0;
    gc_disable();
    for ($i = 0; $i < 2 && collects(); $i++) {
        ring(new Finalized(fn () => throw new LogicException("from $i")))->data = leaf("thrower $i");
        try {
            gc_collect_cycles();
        } catch (LogicException $exception) {
            note($exception->getMessage());
            $thrown++;
        }
        unset($exception);
        expect_freed("thrower $i");
    }
    gc_enable();
    check(!collects() || $thrown === 2, 'each exception arrives');
});

trap('a run while an exception unwinds', function () {
    try {
        (function () {
            $guard = new Finalized(fn () => collect());
            $nodes = array_map(fn () => ring(new Finalized(fn () => churn(2))), range(1, 20));
            throw new LogicException('kept');
        })();
    } catch (LogicException $exception) {
        check($exception->getMessage() === 'kept' && !$exception->getPrevious(), 'the exception is kept');
    }
});

trap('a failed constructor leaves no destructor', function () {
    try {
        new class () {
            public $self;

            public function __construct()
            {
                $this->self = [$this, leaf('unbuilt')];
                throw new LogicException();
            }

            public function __destruct()
            {
                check(false, 'no destructor runs');
            }
        };
    } catch (LogicException) {
    }
    expect_freed('unbuilt');
});

trap('each destructor makes its like, and fills the buffer', function () {
    $state = new Node();
    $state->data = 2000;
    ini_set('fiber.stack_size', '256K');
    $state->next = function () use ($state) {
        if ($state->data-- > 0) {
            ring(new Finalized($state->next));
            churn(8);
        }
    };
    (new Fiber(function () use ($state) {
        ring(new Finalized($state->next));
        collect();
    }))->start();
    ini_restore('fiber.stack_size');
    $state->data = 0;
    collect();
    $state->next = null;
});
