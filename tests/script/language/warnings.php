<?php
// Warnings name the variable and the line, and the script goes on.
function f($x) { return $x . $inside; }
function by_reference(&$x) { $x = 1; }
echo $missing, f($also), @$quiet, "\n";
$a = [1];
echo $a[1], $a['k'], $a[0][0], $a, "\n";
$o = new stdClass;
echo $o->p, $o->p->q, "$a[5]", "\n";
$count++; $text .= 'x'; $sum += 1; $a['n']++; $a['t'] .= 'x'; $o->n += 1;
foreach ($nothing as $v) { }
foreach (5 as $v) { }
$closure = function () use ($absent) { return $absent; };
$arrow = fn () => $absent;
$closure();
$arrow();
by_reference(f(1));
echo '3 apples' * 2, 'abc'[7], "\n";
unset($gone, $a[9], $o->none);
var_dump($count, $text, $sum, $a, $o);
$o->method();
echo 'never';
