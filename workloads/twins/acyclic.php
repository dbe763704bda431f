<?php
// Rows that are built, shared and dropped, with no cycle: what a collector costs when it is not needed. 20,000 jobs.
function job($n) {
    $rows = array();
    for ($i = 0; $i < /*rows*/100; $i++) {
        $row = array();
        $row['id'] = $i;
        $row['name'] = str_repeat('n', /*bytes*/24);
        $rows[] = $row;
    }
}
