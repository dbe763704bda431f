<?php
// The order in which plain counting calls destructors.
class D { public $name; function __construct($name) { $this->name = $name; } function __destruct() { echo $this->name, "\n"; } }
class Holder { public $declared; }
class Watcher { function __destruct() { global $watched; echo $watched === 1 ? 'new' : 'old', "\n"; } }
function frame($first, $second) {
    if (false) { $early = 0; }
    $late = new D('late');
    $early = new D('early');
}
$h = new Holder; $h->declared = new D('declared'); $h->dynamic = new D('dynamic'); unset($h);
frame(new D('first'), new D('second'));
$watched = new Watcher; $watched = 1;

/* expect php52
declared
dynamic
late
early
second
first
old
*/

/* expect php53
declared
dynamic
early
late
second
first
new
*/

/* expect php70 php73 php82 php85 paced
dynamic
declared
first
second
early
late
new
*/
