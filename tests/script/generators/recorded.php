<?php
// Scripts of the kind in tests/conformance/random/, which show only what collections return.

const PRELUDE = <<<'PHP'
    <?php
    class Node { public $a; public $b; public $o; public $p; public $s; }
    function keep($value) { return $value; }
    function grow($list) { $list['s'] = 1; return $list; }
    function attach(&$list, $object) { $list['o'] = $object; }
    $a0 = array(); $a1 = array(); $a2 = array(); $a3 = array();
    $o0 = new Node; $o1 = new Node; $o2 = new Node; $o3 = new Node;

    PHP;

// Within one statement, A, O, L and P stay the same array, object, array's key and object's key.
const STATEMENTS = [
    'unset(A); A = array();', 'unset(O); O = new <class>;', 'A = array();', 'O = new <class>;',
    'A = <a>;', 'A = &<a>;', 'A = grow(<a>);', 'O = keep(<o>);', 'attach(A, O);',
    "A['L'] = <a>;", "A['L'] = &<a>;", "A['L'] = &<a>;", "A['P'] = O;", "A['P'] = &O;", "unset(A['L']);", "unset(A['P']);",
    'O->L = A;', 'O->L = &A;', 'O->P = <o>;', 'O->P = <o>;', 'O->P = null;',
    "A['s'] = str_repeat('x', 30);", "O->s = str_repeat('y', 30);",
    "if (isset(A['L'])) { <a> = A['L']; }", 'if (isset(O->P)) { <o> = O->P; }', "if (isset(O->L)) { O->L['P'] = <o>; }",
    'echo "size ", count(A), "\n";', 'echo "freed ", gc_collect_cycles(), "\n";',
];

const GRAMMAR = ['a' => ['$a0', '$a1', '$a2', '$a3'], 'o' => ['$o0', '$o1', '$o2', '$o3'], 'class' => ['Node', 'Node', 'stdClass']];

function generate(): string
{
    $script = PRELUDE;
    for ($count = mt_rand(10, 60); $count > 0; $count--) {
        $names = ['A' => pick(GRAMMAR['a']), 'O' => pick(GRAMMAR['o']), 'L' => pick(['a', 'b']), 'P' => pick(['o', 'p'])];
        $script .= expand(strtr(pick(STATEMENTS), $names), GRAMMAR) . "\n";
    }
    foreach (['$a0, $o0, $a1, $o1', '$a2, $o2, $a3, $o3'] as $variables) {
        $script .= "unset($variables);\necho 'freed ', gc_collect_cycles(), \"\\n\";\n";
    }
    return $script;
}
