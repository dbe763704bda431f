<?php
class Node { public $self; public $data; }
function job($n) { $a = new Node; $a->self = $a; $a->data = str_repeat('x', 1000); }
