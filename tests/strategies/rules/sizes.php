<?php
// What memory_get_usage() grows by: [], lists of 1, 8 and 9, one string key, objects with 0, 1
// and 2 declared properties, and a stdClass with one property.
class C0 {}
class C1 { public $a; }
class C2 { public $a; public $b; }
$i = 5; $before = 0; $after = 0;
function report($before, $after) { echo $after - $before, ' '; }
$before = memory_get_usage(); $a = array(); $after = memory_get_usage(); report($before, $after);
$before = memory_get_usage(); $b = array($i); $after = memory_get_usage(); report($before, $after);
$before = memory_get_usage(); $c = array($i, $i, $i, $i, $i, $i, $i, $i); $after = memory_get_usage(); report($before, $after);
$before = memory_get_usage(); $d = array($i, $i, $i, $i, $i, $i, $i, $i, $i); $after = memory_get_usage(); report($before, $after);
$before = memory_get_usage(); $e = array('k' => $i); $after = memory_get_usage(); report($before, $after);
$before = memory_get_usage(); $f = new C0; $after = memory_get_usage(); report($before, $after);
$before = memory_get_usage(); $g = new C1; $after = memory_get_usage(); report($before, $after);
$before = memory_get_usage(); $h = new C2; $after = memory_get_usage(); report($before, $after);
$before = memory_get_usage(); $j = new stdClass; $j->p = $i; $after = memory_get_usage(); report($before, $after);
echo "bytes\n";

/* expect php52
208 296 912 1064 304 248 344 440 344 bytes
*/

/* expect php53
216 304 920 1072 312 256 352 448 352 bytes
*/

/* expect php70
56 376 376 696 376 40 56 80 416 bytes
*/

/* expect php73
0 376 376 696 376 40 56 80 416 bytes
*/

/* expect php82 php85 paced
0 216 216 376 376 40 56 80 416 bytes
*/
