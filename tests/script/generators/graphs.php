<?php
// Random changes to a small graph of arrays, objects, references and closures. The script shows
// gc_status() after each, so a root that is missed or added shows at once. It runs on PHP 7.3.

const PRELUDE = <<<'PHP'
    <?php
    class Node {
        public $a; public $b; public $o; public $p; public $s;
        static $shared;
        function link($other) { $this->o = $other; return $this; }
        function relink($other) { return $this->link($other); }
        function fill(&$list) { $list['p'] = $this; }
        function bound() { return function () { return $this; }; }
        static function make($other) { $node = new Node; $node->p = $other; return $node; }
    }
    class Built extends Node { function __construct($other = null) { $this->o = $other; } }
    class Finalized extends Node { function __destruct() { global $deaths; $deaths++; } }
    function keep($value) { return $value; }
    function drop($first, $second = []) { }
    function grow($list) { $list['s'] = 1; return $list; }
    function attach(&$list, $object) { $list['o'] = $object; }
    function cycle() { $node = new Node; $node->o = $node; return $node; }
    function touch_global() { global $a0, $o0; $a0['p'] = $o0; }
    function first($list) { foreach ($list as $value) { return $value; } }
    function show($line) {
        global $deaths;
        $s = gc_status();
        echo "$line: {$s['roots']} roots, {$s['runs']} runs, {$s['collected']} collected, $deaths\n";
    }
    $deaths = 0; $f = function () { }; $x = null;
    $a0 = []; $a1 = []; $a2 = []; $a3 = [];
    $o0 = new Node; $o1 = new Node; $o2 = new Node; $o3 = new Node;

    PHP;

// $aN and the members a and b hold arrays; $oN and the members o and p hold objects.
const GRAMMAR = [
    'a' => ['$a0', '$a1', '$a2', '$a3'],
    'o' => ['$o0', '$o1', '$o2', '$o3'],
    'alist' => ["<a>['a']", "<a>['b']", '<o>->a', '<o>->b'],
    'oslot' => ["<a>['o']", "<a>['p']", '<o>->o', '<o>->p'],
    'anyslot' => ['<a>[]', '<a>[0]', '<a>[9]', "<a>['s']", '<o>->s', '<o>->extra', "<o>->a['s']", 'Node::$shared', '$x'],
    'array' => [
        '<a>', '<a>', '<a>', '[]', '[1, 2]', "['s' => 'text', [3]]", '[<any>, <any>]', "['o' => <object>]",
        "['a' => &<a>]", 'grow(<a>)', 'keep(<array>)', '(<alist> ?? [])', '($deaths < 0 ? [] : <a>)',
        'range(1, 3)', 'array_fill(0, 2, <o>)',
    ],
    'object' => [
        '<o>', '<o>', '<o>', 'new Node', 'new <class>', 'new Built(<o>)', 'keep(<object>)', 'cycle()', 'clone <o>',
        '<o>->link(<o>)', '<o>->relink(<o>)', 'Node::make(<o>)', '(<oslot> ?? <o>)', '(<o> ?: null)',
    ],
    'any' => ['<array>', '<object>', '<a>', '<o>', '<leaf>', '$f', '$x'],
    'leaf' => ['7', '1.5', 'null', "'literal'", "str_repeat('x', 20)", '"n$deaths"', 'new stdClass'],
    'statement' => [
        '<a> = <array>;', '<o> = <object>;', '<alist> = <array>;', '<oslot> = <object>;', '<anyslot> = <any>;',
        '<alist> = <a>;', '<oslot> = <o>;', '<alist> = &<a>;', '<oslot> = &<o>;', '<a> = &<a>;', '<o> = &<o>;',
        'if (isset(<o>->a)) { $x = 1; }', 'unset(<alist>);', 'unset(<oslot>);', '<oslot> = null;',
        'unset($a0); $a0 = [];', 'unset($a1); $a1 = [];', 'unset($o0); $o0 = new Node;', 'unset($o1); $o1 = new Node;',
        'if (isset($a2["a"])) { <a> = &$a2["a"]; }', 'if (isset($o2->o)) { <o> = $o2->o; }',
        'if (isset($o3->p)) { $o3->p->o = <o>; }', '<o>->b["o"] = <o>;', '<oslot> = <o> = <object>;',
        'attach(<a>, <object>);', 'attach(<alist>, <o>);', '<o>->fill(<a>);', 'drop(<any>);', 'drop(<a>, <o>, <a>);',
        'keep(<any>);', '<o>->link(<object>);', 'touch_global();', '$x = first(<a>);',
        'foreach (<a> as $x) { }', 'foreach (<array> as $key => $x) { break; }', 'foreach (<o> as $x) { }',
        'foreach (<a> as &$r) { } unset($r);', 'foreach (<a> as $x) { gc_collect_cycles(); }',
        '$f = function () use (<a>, <o>) { };', '$f = function () use (&<a>, &$f) { };', '$f = <o>->bound();',
        '$x = $f();', 'array_push(<a>, <any>);', '$x = array_pop(<a>);', 'array_shift(<a>);',
        'echo count(<array>), "\n";', 'echo (int) (<o> === <object>), (int) empty(<alist>), "\n";',
        'echo "freed ", gc_collect_cycles(), "\n";', 'echo "freed ", gc_collect_cycles(), "\n";',
    ],
];

function generate(): string
{
    $grammar = GRAMMAR + ['class' => pick([['Node'], ['Node', 'Built', 'Finalized']])];
    $script = PRELUDE;
    if (mt_rand(0, 2) === 0) { // leaves the buffer nearly full, so that a run starts by itself
        $count = mt_rand(9990, 9999);
        $script .= "for (\$i = 0; \$i < $count; \$i++) { \$x = new Node; \$live[] = \$x; \$x = null; }\n";
    }
    for ($count = mt_rand(10, 60); $count > 0; $count--) {
        $script .= expand('<statement>', $grammar) . " show(__LINE__);\n";
    }
    foreach (['$a0, $o0, $a1, $o1, $x', '$a2, $o2, $a3, $o3, $f'] as $variables) {
        $script .= "unset($variables); show(__LINE__);\necho gc_collect_cycles(), \"\\n\"; show(__LINE__);\n";
    }
    return $script;
}
