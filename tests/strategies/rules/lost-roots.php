<?php
// A fixed buffer loses roots while the collector is off. A later decrement roots a lost array
// again, but not a lost object on PHP 5.3.
gc_disable();
for ($i = 0; $i < 10000; $i++) { $o = new stdClass; $o->self = $o; }
unset($o);
$object = new stdClass; $object->self = $object; $other = $object; unset($other);
$array = array(); $array[] = &$array; $other = &$array; unset($other);
echo gc_collect_cycles(), "\n";
unset($object);
echo gc_collect_cycles(), "\n";
unset($array);
echo gc_collect_cycles(), "\n";

/* expect php53
10000
0
1
*/

/* expect php70 php73 php82 php85 paced
10000
1
1
*/
