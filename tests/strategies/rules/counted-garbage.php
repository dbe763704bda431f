<?php
// What a run returns for one dead object that holds itself and one more value, and for two arrays.
class O { public $p; public $q; }
class D { public $p; public $q; function __destruct() {} }
class Inner { public $x; public $y; function __destruct() {} }
function show() { echo gc_collect_cycles(), ' '; }
$i = 1;
$o = new O; $o->p = $o; unset($o); show();
$o = new O; $o->p = $o; $o->q = 7; unset($o); show();
$o = new O; $o->p = $o; $o->q = str_repeat('s', 9); unset($o); show();
$s = str_repeat('s', 9); $o = new O; $o->p = $o; $o->q = $s; unset($o); show();
$o = new O; $o->p = $o; $o->q = array($i + 1, $i + 2); unset($o); show();
$o = new O; $o->p = $o; $o->q = array(1, 2); unset($o); show();
$a = array(1, 2, 3); $a[] = &$a; unset($a); show();
$a = array('one'); $a[] = &$a; unset($a); show();
$o = new D; $o->p = $o; $o->q = 'a'; unset($o); show();
$o = new D; $o->p = $o; $o->q = str_repeat('s', 9); unset($o); show();
$o = new O; $o->p = $o; $o->q = new Inner; $o->q->y = 'text'; unset($o); show();
echo "freed\n";

/* expect php53
1 2 2 1 4 4 4 2 2 2 3 freed
*/

/* expect php70
2 2 2 1 4 4 4 1 2 2 4 freed
*/

/* expect php73
2 2 2 1 4 1 4 1 2 2 4 freed
*/

/* expect php82
1 1 2 1 2 1 1 1 1 3 1 freed
*/

/* expect php85
1 1 1 1 2 1 1 1 1 1 1 freed
*/
