<?php

trap('an array that holds a reference to itself', function () {
    $array = [leaf('packed')];
    $array[] = &$array;
    $hash = ['leaf' => leaf('hash')];
    $hash['self'] = &$hash;
    expect_kept('packed', 'hash');
    unset($array, $hash);
    expect_freed('packed', 'hash');
});

trap('a reference is left with no collector bits', function () {
    $node = ring(new Node());
    $node->data = leaf('behind');
    $first = &$node;
    $holder = ring(new Node());
    $holder->data = &$node;
    unset($node, $holder);
    expect_kept('behind');
    unset($first);
    expect_freed('behind');
});

trap('a typed reference', function () {
    $typed = new class () {
        public ?object $slot = null;
    };
    $alias = &$typed->slot;
    $alias = ring(new Node());
    $alias->data = [$typed, leaf('typed')];
    unset($typed, $alias);
    expect_freed('typed');
});

trap('immutable arrays and shared strings', function () {
    $text = str_repeat('x', 40);
    $node = ring(new Node());
    $node->data = [[], [1, [2, 3]], $text, $text => leaf('beside')];
    $node->cast = (object) [];
    $node->literal = (object) ['a' => [1, 2]];
    unset($node);
    expect_freed('beside');
    churn();
    check($text === str_repeat('x', 40), 'the string is whole');
});

trap('the globals', function () {
    $GLOBALS['kept'] = ring(new Node());
    $GLOBALS['kept']->data = leaf('global');
    ring(new Node())->data = [$GLOBALS, &$GLOBALS['kept']];
    expect_kept('global');
    unset($GLOBALS['kept']);
    expect_freed('global');
});

trap('a list too deep for recursion', function () {
    $first = $last = new Node();
    gc_disable();
    for ($i = 0; $i < (collects() && !UNDER_VALGRIND ? 100000 : 100); $i++) {
        $last->next = new Node();
        $last->next->data = getenv('SWAPPED') ? null : $last; // stock frees a single chain recursively
        $last = $last->next;
    }
    gc_enable();
    $last->next = $first;
    $last->data = leaf('deep');
    unset($first, $last);
    expect_freed('deep');
});

trap('arrays that are separated, sorted and spliced while they are roots', function () {
    $array = [ring(new Node()), ring(new Node()), [leaf('moved')]];
    for ($i = 0; $i < 20; $i++) {
        $copy = $array;
        unset($copy);
        array_unshift($array, ring(new Node()));
        array_splice($array, 1, 1, [ring(new Node())]);
        usort($array, function ($one, $other) {
            churn(1);
            return is_array($one) <=> is_array($other);
        });
        $array = array_merge($array, [$i]);
        array_pop($array);
    }
    expect_kept('moved');
    unset($array);
    expect_freed('moved');
});

trap('a cycle that only a loop holds', function () {
    $make = function () {
        $node = ring(new Node());
        $node->data = leaf('looped');
        return [$node, 1, 2];
    };
    foreach ($make() as $element) {
        unset($element);
        expect_kept('looped');
    }
    collect();
});

trap('a return from inside a loop', function () {
    $find = function (string $text): object {
        foreach ((array) $text as $unused) {
            $found = new Node();
            return $found;
        }
    };
    for ($i = 0; $i < 50; $i++) {
        ring($find("text $i"));
    }
});
