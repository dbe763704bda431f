<?php
namespace App; // refused: namespaces
use Psr\Log\LoggerInterface; // refused: imports

interface Shape { function area(); } // refused: interfaces
enum Suit { case HEARTS; } // refused: enums
class Box
{
    use Sized; // refused: traits
    const LIMIT = 3, LIST = 4;
    public static $count = 0;
    static $argv;

    function __get($name) { return static::$count; } // refused: __get | late static
    function list(int|string $argv, ?Box $other = NULL): static { return $this->match($argv, self::LIST); }
    function match(...$all) { static $calls; } // refused: variadic | static variables
    function &shared() { yield from $this->list(1); } // refused: by reference | generators
}

function outer($argc)
{
    function inner() { } // refused: inside a block
    try { // refused: exceptions are not supported ('try'); also on lines 25, 26
        usort($rows, fn ($a, $b) => strcmp($a, $b)); // refused: usort() | strcmp()
    } catch (Throwable $error) {
        throw new RuntimeException(implode(PHP_EOL, [E_ALL])); // refused: RuntimeException | implode() | E_ALL
    }
}

// refused below: heredoc
$text = <<<TEXT
    it's not code: nowhere(); try
    TEXT . `it's`; // refused: backticks
switch (count($argv, 1)) { // refused: switch | $argv | count() with 2
    case PHP_INT_MAX: $map = new WeakMap; // refused: WeakMap
    default: [$a, $b[0]] = [1, 2]; // refused: destructuring
}
if ($a): // refused: alternative syntax
    echo round(num: 1.5), "${a}"; // refused: named arguments | ${
endif;
$b[0] = $a ? NAN : max(1, 2, );
ini_set('memory_limit', '1G');
ini_set('display_errors', '1'); // refused: ini_set()
['Box', 'list'](); // refused: calling a string or an array
$shared = &$box->shared(); // refused: referring
const EMPTY_BOX = new Box; // refused: constant expression
$object = new class { function __toString() { return ''; } }; // refused: anonymous | __toString
