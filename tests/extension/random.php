<?php
// random.php SEED STEPS: random graphs of what the models lack: generators, fibers, weak maps, lazy
// objects and the standard library's containers, with destructors that go on changing the graph.
// Every value that is met must be whole. PHP 8.2 itself crashes on about one seed in fifty, even
// with its collector off.
require __DIR__ . '/support.php';

final class World
{
    public static array $slots = [];
    public static array $weak = [];
    public static int $depth = 0;
    public static int $made = 0;
    public static int $destructed = 0;
    public static bool $isOver = false;
}

final class Vertex
{
    public $left;
    public $right;
    public string $tag;

    public function __construct()
    {
        $this->tag = str_repeat('v', 30);
    }
}

final class Dying
{
    public $left;
    public $right;

    public function __construct()
    {
        World::$made++;
    }

    public function __destruct()
    {
        World::$destructed++;
        meddle($this);
    }
}

/** What a destructor or a `finally` block does. */
function meddle(mixed $own): void
{
    if (!World::$isOver && World::$depth < 3) {
        World::$depth++;
        if (mt_rand(0, 3) === 0) {
            World::$slots[mt_rand(0, 7)] = mt_rand(0, 1) ? $own : follow($own);
        }
        for ($steps = mt_rand(0, 2); $steps > 0; $steps--) {
            step();
        }
        World::$depth--;
    }
}

/** It yields no value, since PHP lets a destructor read the last one while it is being freed. */
function waiting(mixed $held): Generator
{
    try {
        foreach ([$held, $held, $held] as $first) {
            $held = [$first, yield];
        }
    } finally {
        meddle($held);
    }
}

function suspended(mixed $held): Fiber
{
    $fiber = new Fiber(static function (mixed $held) {
        try {
            while (true) {
                $held = Fiber::suspend($held);
            }
        } finally {
            meddle($held);
        }
    });
    $fiber->start($held);
    return $fiber;
}

function make(): mixed
{
    $held = pick();
    return match (mt_rand(0, PHP_VERSION_ID < 80400 ? 14 : 15)) {
        0, 1, 2 => new Vertex(),
        3, 4 => new Dying(),
        5 => (object) ['left' => $held],
        6 => [$held, &$held],
        7 => static function (mixed ...$new) use (&$held) {
            return $held = $new[0] ?? $held;
        },
        8 => new ArrayObject([$held]),
        9 => new SplObjectStorage(),
        10 => waiting($held),
        11 => suspended($held),
        12 => new WeakMap(),
        13 => $held instanceof stdClass ? (mt_rand(0, 1) ? clone $held : (array) $held) : $held,
        14 => is_object($held) ? World::$weak[mt_rand(0, 7)] = WeakReference::create($held) : null,
        15 => (new ReflectionClass(Vertex::class))->newLazyProxy(static function () use ($held) {
            World::$depth += 3; // no destructor may read the proxy before it has its properties
            $real = new Vertex();
            $real->left = $held;
            World::$depth -= 3;
            return $real;
        }),
    };
}

function follow(mixed $from): mixed
{
    if ($from instanceof Vertex) {
        check($from->tag === str_repeat('v', 30), 'a vertex is whole');
    }
    if ($from instanceof WeakMap || $from instanceof SplObjectStorage || $from instanceof ArrayObject) {
        $parts = [];
        foreach ($from as $key => $value) {
            array_push($parts, $key, $value);
        }
        $from = $parts;
    }
    return match (true) {
        is_array($from) => $from ? $from[array_rand($from)] : null,
        $from instanceof Closure => $from(),
        $from instanceof WeakReference => $from->get(),
        $from instanceof Generator, $from instanceof Fiber => null,
        is_object($from) => mt_rand(0, 1) ? $from->left ?? null : $from->right ?? null,
        default => null,
    };
}

function pick(): mixed
{
    $value = mt_rand(0, 9) ? World::$slots[mt_rand(0, 7)] ?? null : World::$weak[mt_rand(0, 7)] ?? null;
    while (mt_rand(0, 2) === 0) {
        $value = follow($value) ?? $value;
    }
    return $value;
}

/** PHP's containers free a replaced value while they still list it, so it is held meanwhile. */
function put(ArrayAccess $into, mixed $key, mixed $value): void
{
    $replaced = $into[$key] ?? null;
    $into[$key] = $value;
}

function store(mixed $into, mixed $value): void
{
    if ($into instanceof WeakMap || $into instanceof SplObjectStorage) {
        $key = pick();
        put($into, is_object($key) ? $key : $into, $value);
        return;
    }
    match (true) {
        is_array($into) => $into[1] = $value,
        $into instanceof ArrayObject => put($into, mt_rand(0, 2), $value),
        $into instanceof Closure => $into($value),
        $into instanceof Generator => $into->send($value),
        $into instanceof Fiber => $into->resume($value),
        $into instanceof WeakReference, !is_object($into) => null,
        default => $into->{mt_rand(0, 1) ? 'left' : 'right'} = $value,
    };
}

function step(): void
{
    $kind = mt_rand(0, 99);
    try {
        match (true) {
            $kind < 30 => World::$slots[mt_rand(0, 7)] = make(),
            $kind < 90 => store(pick(), pick()),
            $kind < 97 => World::$slots[mt_rand(0, 7)] = pick(),
            $kind < 98 => gc_collect_cycles(),
            default => (new Fiber(step(...)))->start(),
        };
    } catch (FiberError) {
        // It may not switch here, or is not suspended.
    } catch (Error $error) {
        check(str_contains($error->getMessage(), 'running generator'), $error->getMessage());
    }
}

ini_set('fiber.stack_size', '256K');
mt_srand((int) $argv[1]);
for ($i = 0; $i < (int) $argv[2]; $i++) {
    step();
}
World::$isOver = true;
World::$slots = World::$weak = [];
for ($i = 0; $i < 20; $i++) {
    gc_collect_cycles();
}
check(World::$destructed <= World::$made, 'no destructor runs twice');
check(!collects() || gc_status()['collected'] > 0, 'cycles were collected');
echo "passed\n";
