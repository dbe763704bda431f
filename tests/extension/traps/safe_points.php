<?php
// A collector that waits for a safe point runs after a jump or a call, before the next instruction.
// These loops lose a holder just ahead of such a point. A tiny buffer then starts a run at each.

/** Calls $drop with the key of each cycle, which it is to let go of once it has armed them. */
function drop_each(Closure $drop): void
{
    gc_collect_cycles();
    gc_disable();
    Thrower::$cycles = array_map(fn () => ring(new Thrower()), range(0, 59));
    gc_collect_cycles();
    gc_enable();
    for ($key = 0; $key < 60; $key++) {
        try {
            $drop($key);
            Thrower::$isArmed = false;
        } catch (LogicException) {
        }
    }
}

trap('a destructor throws just before an argument is passed', function () {
    $held = leaf('bystander');
    $take = static fn (mixed $first, mixed $second) => null;
    drop_each(function (int $key) use ($held, $take) {
        $take($held, $held);
        $take(0, (Thrower::$isArmed = true) ? Thrower::$cycles[$key] = null : 0);
    });
    expect_kept('bystander');
});

trap('a destructor throws just before a part is added to a string', function () {
    $list = new ArrayObject();
    drop_each(function (int $key) use ($list) {
        Thrower::$isArmed = true;
        return "part {$key} {$list->offsetExists((int) Thrower::$cycles[$key] = null)} of {$key}";
    });
});

trap('a run is due as an exception reaches its catch block', function () {
    $throw = static function () {
        $node = new Finalized();
        $node->next = $node;
        throw new LogicException();
    };
    for ($i = $caught = 0; $i < 60; $i++) {
        try {
            $throw();
        } catch (LogicException) {
            $caught++;
        }
    }
    check($caught === 60, 'each is caught');
});

// Stock PHP 8.5 reads the outer subject after it is freed.
if (getenv('SWAPPED')) {
    trap('a run while an exception frees the subjects of loops', function () {
        $pair = fn (mixed $second) => [0, $second];
        try {
            foreach ($pair(new Node()) as $outer) {
                foreach ($pair(new Finalized(fn () => [churn(), gc_collect_cycles()])) as $inner) {
                    throw new LogicException();
                }
            }
        } catch (LogicException) {
        }
    });
}
