<?php
declare(strict_types=1);
// Statements, and the order in which expressions are worked out.
const LIMIT = 3, NAMES = ['a' => LIMIT * 2, 'b' => 'x' . LIMIT];
for ($i = 0, $j = 10; $i < LIMIT; $i++, $j--) echo $i, $j, ' ';
$i = 0;
while (true) { if (++$i % 2) continue; elseif ($i > 6) break; else if ($i == 2) echo 'two '; else echo $i, ' '; }
do { echo $i--; } while ($i > 5);
for (;;) { foreach ([1, 2] as $a) { foreach (NAMES as $k => $v) { if ($a == 1) continue 2; echo "$k$v"; break 3; } } }
function find($rows) { foreach ($rows as $row) { foreach ($row as $cell) { if ($cell > 2) return $cell; } } }
var_dump(find([[1, 2], [3, 4]]), find([]), NAMES['b']);
$list = [1, 2, 3];
foreach ($list as $key => &$item) { $item *= 2; if ($key == 0) $list[] = 9; }
var_dump($list);
unset($item);
$holder = new stdClass;
foreach (['x' => 1, 'y' => 2] as $holder->key => $copy[]) { }
foreach ($holder as $name => &$value) $value .= $name;
unset($value);
var_dump($holder, $copy);
function say($x) { echo "<$x>"; return $x; }
$t = [];
$t[say('a')][say('b')] = say('c');
$t[say('a')][say('b')] .= say('d');
$t[say('a')][say('e')] ??= say('f');
$t[say('a')][say('e')] ??= say('g');
var_dump($t, [say(1) => say(2), say(3)], say(0) && say(1), say(0) ?: say(2));
function pair($a, $b) { return "$a $b"; }
$n = 1;
echo pair($n, ++$n), ' ', $n + $n++, ' ', pair($n++, $n), ' ', $n . ($n = 7), "\n";
function defaults($a, $b = LIMIT + 1, $c = [1], &$d = null) { $d = count($c); return $a + $b; }
echo defaults(1), defaults(1, 2, [], $out), $out, defaults(1, 2, [1, 2], $deep['x'][], 5), $deep['x'][0], "\n";
function counter() { global $count, $fresh; $fresh = 'made'; return ++$count; }
counter();
echo counter(), $fresh, "\n";
$s = 'abc'; $u = $s; $u[1] = 'X'; $u[5] = 'y'; $s .= $s;
echo "$s $u {$s[-1]} $s[0]\n", print('p'), "\n";
$x = ($y = &$z) ?? 5; $z = 2; $refs = [&$x, 'y' => &$y]; $refs[0]++; $refs['y']--;
var_dump($x, $z, isset($x, $z), isset($x, $nothing));
echo __LINE__, \strlen(PHP_EOL), PHP_MAJOR_VERSION > 4 ? "\n" : '';
IF (TRUE AND NOT_USED()) { ECHO Str_Repeat('=', 2); } function not_used() { RETURN !NULL; }
$größe = 'ü'; // ünïcode
echo "$größe\n"; # a comment ?>
between <?= $größe, 1 ?>

<?php exit(3); echo 'never';
