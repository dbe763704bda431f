<?php
// Classes, closures, and when their destructors run.
abstract class Shape {
    const SIDES = 0;
    final public const LABEL = 'shape of ' . self::SIDES;
    public static int $made = 0;
    public static $registry = ['first' => 1];
    protected array $tags = ['plain'];
    public ?Shape $next = null;
    public int $unset;
    public function __construct(public readonly string $name = 'none', private int $size = 1) { self::$made++; }
    abstract public function area(): int|float;
    public static function describe(Shape $shape): string { return __METHOD__ . " $shape->name {$shape->area()}"; }
    private function secret() { return 'shape'; }
    public function reveal() { return $this->secret(); }
    public function tag(string $tag): static { $this->tags[] = $tag; return $this; }
    public function scaler() { return fn ($by) => $this->size * $by; }
    public function lister() { return function () { foreach ([1] as $i) { return $this->name; } }; }
    public function __destruct() { echo "end of $this->name\n"; }
}
#[AllowDynamicProperties]
final class Square extends Shape {
    const SIDES = parent::SIDES + 4;
    protected array $tags = [];
    public function __construct(string $name, int $size) { parent::__construct($name, $size); $this->side = $size; }
    public function area(): int { return $this->side ** 2; }
    public function secret() { return 'square'; }
    public function __clone() { $this->side++; }
    public function __destruct() { echo __CLASS__, ': '; parent::__destruct(); }
    public function swap(&$a, &$b) { $t = $a; $a = $b; $b = $t; }
    static function unit() { return new self('unit', 1); }
}
$a = new Square('a', 3);
$b = clone $a->tag('x')->tag('y');
var_dump($b, Square::SIDES, Square::LABEL, Square::class, Shape::$made, $a == $b, $a instanceof Shape);
echo Shape::describe($b), ' ', $a->describe($a), ' ', $a->reveal(), ' ', $a->secret(), ' ', $a->scaler()(2), $a->lister()(), "\n";
Square::$registry['second'][] = 2; Square::$made += 5; $made = &Shape::$made; $made++;
var_dump(Shape::$registry, Square::$made, isset(Shape::$registry['third']));
$p = 1; $q = ['k' => 2];
$a->swap($p, $q['k']);
echo $p, $q['k'], "\n";
echo Square::unit()->area(), "\n";
$a->next = Square::unit();
var_dump($a->next?->next?->area(), $a?->next->name, $a->next->next?->next->name ?? 'none', isset($a->next?->name));
$a->next = null;
$name = 'side';
$a->$name += 2; $a->{'si' . 'de'}++;
echo $a->side, "\n";
unset($a->side, $b);
function scope() { $local = new Square('local', 1); $other = new Square('other', 1); echo "leaving\n"; }
scope();

$total = 0;
$add = function ($n) use (&$total) { $total += $n; };
$by_value = function () use ($total) { return ++$total; };
$add(2); $add(3);
$curry = static fn ($x) => fn ($y) => $x + $y + $total;
$bump = function (&$n) { $n++; };
$bump($total);
echo $total, $by_value(), $by_value(), $curry(1)(2), (function () { return __FUNCTION__; })(), "\n";
$object = (object) ['call' => $curry, 'list' => [1]];
echo ($object->call)(1)(1), count((array) $object), $curry instanceof Closure, "\n";
$cycle = new stdClass; $cycle->self = $cycle; $cycle->items = [$cycle, &$total];
var_dump($cycle);
class Promoted extends stdClass { function __construct(public &$shared, public $list = new stdClass) { } }
$promoted = new Promoted($total);
$total = 'changed';
echo $promoted->shared, $promoted instanceof stdClass, "\n";
$last = new Square('last', 1);
