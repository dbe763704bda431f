<?php
// Only the top of a dead tree is a root, so the others are destructed in the order of the walk.
class Node {
    public $name;
    public $left;
    public $middle;
    public $right;
    function __destruct() { echo $this->name, " "; }
}
function tree($name, $depth) {
    $node = new Node;
    $node->name = $name;
    if ($depth > 0) {
        $node->left = tree($name . "l", $depth - 1);
        $node->middle = array(tree($name . "a", 0), tree($name . "b", 0), tree($name . "c", 0));
        $node->right = tree($name . "r", $depth - 1);
    }
    return $node;
}
$top = tree("t", 2);
$top->right->right->right = $top;
gc_collect_cycles();
unset($top);
gc_collect_cycles();
echo "end\n";

/* expect php73
t tr trr trc trb tra trl tc tb ta tl tlr tlc tlb tla tll end
*/

/* expect php82
t tl tlr tla tlc tlb tll tr trr tra trc trb trl ta tc tb end
*/

/* expect php85
t tl tll tlr tla tlc tlb tr trl trr tra trc trb ta tc tb end
*/
