<?php
// The passes at which a loop that makes one dead cycle each time starts a run.
$runs = 0;
for ($pass = 1; $pass <= 30001; $pass++) {
    $o = new stdClass; $o->self = $o; unset($o);
    $status = gc_status();
    if ($status['runs'] > $runs) { $runs++; echo $pass, "\n"; }
}

/* expect php70 php82 php85
10001
20001
30001
*/

/* expect php73
10001
20000
29999
*/
