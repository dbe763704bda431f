<?php
// Arrays that hold a reference to themselves: the classic leak of plain counting. 20,000 jobs.
function job($n) {
    for ($i = 0; $i < /*arrays*/100; $i++) {
        $a = array();
        $a[] = $i;
        $a[] = &$a;
        unset($a);
    }
}
