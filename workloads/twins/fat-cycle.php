<?php
// Few roots hold much memory, so the limit comes long before the root buffer fills. 12,000 jobs.
class Upload { public $self; public $part; }
function job($n) {
    $upload = new Upload;
    $upload->self = $upload;
    $upload->part = str_repeat('p', /*bytes*/16384);
}
