<?php
// Which events put a surviving value in the root buffer: 1 if the event leaves any root.
class C { public $p; public $q; function m() {} }
function parameter($x) {}
function show($event) { $status = gc_status(); echo $event, ' ', min(1, $status['roots']), "\n"; }
function start() { gc_collect_cycles(); }
$i = 1; $o = new C; $o->p = new C; $a = array($i); $nested = array(array($i));
$b = $a; start(); unset($b); show('unset');
$b = $a; start(); $b = 1; show('overwritten');
$b = array($a); start(); unset($b); show('child');
start(); parameter($a); show('parameter');
start(); $o->m(); show('this');
$b = $a; start(); $b[] = 1; show('separation'); unset($b);
start(); $b = $a; show('copy'); unset($b);
start(); $b = new C; show('new'); unset($b);
start(); $o->q = $a; show('property value');
start(); $o->p->q = 1; show('written through');
start(); $b = $nested[0][0]; show('read through');

/* expect php53
unset 1
overwritten 1
child 1
parameter 1
this 1
separation 0
copy 0
new 1
property value 1
written through 1
read through 1
*/

/* expect php70 php73 php82 php85
unset 1
overwritten 1
child 1
parameter 1
this 1
separation 0
copy 0
new 0
property value 0
written through 0
read through 0
*/
