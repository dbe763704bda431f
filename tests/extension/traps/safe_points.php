<?php
// A collector that waits for a safe point runs after a jump or a call, before the next instruction.
// These loops lose a holder just ahead of such a point. A tiny buffer then starts a run at each.

final class Thrower
{
    public static bool $isArmed = false;
    public static array $cycles = [];
    public $next;

    public function __destruct()
    {
        if (self::$isArmed) {
            self::$isArmed = false;
            throw new LogicException();
        }
    }

    /** Calls $drop with the key of each cycle, which it is to let go of once it has armed them. */
    public static function dropEach(Closure $drop): void
    {
        gc_collect_cycles();
        gc_disable();
        self::$cycles = array_map(fn () => ring(new self()), range(0, 59));
        gc_collect_cycles();
        gc_enable();
        for ($key = 0; $key < 60; $key++) {
            try {
                $drop($key);
                self::$isArmed = false;
            } catch (LogicException) {
            }
        }
    }
}

trap('a destructor throws just before an argument is passed', function () {
    $held = leaf('bystander');
    $take = static fn (mixed $first, mixed $second) => null;
    Thrower::dropEach(function (int $key) use ($held, $take) {
        $take($held, $held);
        $take(0, (Thrower::$isArmed = true) ? Thrower::$cycles[$key] = null : 0);
    });
    expect_kept('bystander');
});

trap('a destructor throws just before a part is added to a string', function () {
    $list = new ArrayObject();
    Thrower::dropEach(function (int $key) use ($list) {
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
