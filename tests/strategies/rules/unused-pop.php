<?php
// PHP 8.5 moves a popped element out without rooting it, but roots a result that nothing uses.
$a[0] = new stdClass;
$a[0]->self = $a[0];
gc_collect_cycles();
array_pop($a);
echo gc_collect_cycles(), "\n";

/* expect php73 php82 php85 paced
1
*/
