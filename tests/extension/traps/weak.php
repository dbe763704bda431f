<?php

trap('a weak reference to garbage', function () {
    $weak = WeakReference::create($node = ring(new Node()));
    $node->data = $weak;
    unset($node);
    collect();
    check(!collects() || $weak->get() === null, 'it is cleared');
});

trap('a weak map keeps values while their keys live', function () {
    $map = new WeakMap();
    $key = ring(new Node());
    $map[$key] = ring(new Node());
    $map[$key]->data = leaf('value');
    expect_kept('value');
    unset($key);
    expect_freed('value');
    check(!collects() || count($map) === 0, 'the entry is gone');
});

trap('a weak map that only its own value holds', function () {
    $key = new Node();
    $map = new WeakMap();
    $map[$key] = [$map, leaf('map')];
    $map[$map] = $map;
    expect_kept('map');
    unset($map);
    expect_freed('map');
});

trap('a key that only its own value holds', function () {
    $maps = [new WeakMap(), new WeakMap()];
    $key = new Node();
    $maps[0][$key] = [$key, leaf('first')];
    $maps[1][$key] = $key;
    $key->data = leaf('key');
    expect_kept('first', 'key');
    unset($key);
    PHP_VERSION_ID >= 80300 ? expect_freed('first', 'key') : expect_kept('first', 'key');
});

trap('a chain of entries, in either order', function () {
    foreach ([false, true] as $reversed) {
        $map = new WeakMap();
        $keys = array_map(fn () => new Node(), range(0, 40));
        foreach ($reversed ? range(39, 0) : range(0, 39) as $i) {
            $map[$keys[$i]] = [$keys[$i + 1], $map];
        }
        $map[$keys[40]] = [$keys[0], leaf('end')];
        $first = $keys[0];
        unset($keys);
        expect_kept('end');
        check(count($map) === 41, 'every entry is kept');
        unset($first);
        expect_freed('end');
    }
}, 80300);

trap('a dead key and a dead map that hold each other through values', function () {
    [$liveMap, $deadKey, $deadMap, $liveKey] = [new WeakMap(), new Node(), new WeakMap(), new Node()];
    $liveMap[$deadKey] = [$deadMap, leaf('by key')];
    $deadMap[$liveKey] = [$deadKey, leaf('by map')];
    unset($deadKey);
    expect_kept('by key', 'by map');
    unset($deadMap);
    expect_freed('by key', 'by map');
}, 80300);

trap('a value that is a reference, and one that is shared', function () {
    $map = new WeakMap();
    [$key, $other] = [new Node(), new Node()];
    $map[$key] = $map[$other] = [$key, leaf('twice')];
    $alias = &$map[$key];
    unset($alias, $key);
    expect_kept('twice');
    unset($other);
    expect_freed('twice');
}, 80300);

trap("a key's destructor reads its entry", function () {
    $map = new WeakMap();
    $saved = new Node();
    $key = ring(new Finalized(fn ($self) => $saved->data = $map[$self]));
    $map[$key] = [[leaf('read')]];
    unset($key);
    expect_kept('read');
    churn();
    $saved->data = null;
    expect_freed('read');
});

trap("a value's destructor changes the map", function () {
    $map = new WeakMap();
    $keys = array_map(fn () => ring(new Node()), range(0, 9));
    $live = new ArrayObject();
    foreach ($keys as $key) {
        $map[$key] = new Finalized(function () use ($map, $live) {
            $map[$live[] = new Node()] = ring(new Node());
        });
    }
    unset($keys, $key);
    collect();
    check(!collects() || (count($map) === 10 && count($live) === 10), 'only the new entries are left');
});

// Stock PHP frees the object all the same, so this cannot be compared with it.
if (getenv('SWAPPED')) {
    trap('a destructor revives other garbage through a weak reference', function () {
        $saved = new Node();
        $target = ring(new Node());
        $target->data = [leaf('target')];
        $weak = WeakReference::create($target);
        $finalized = ring(new Finalized(fn () => $saved->data = $weak->get()));
        unset($finalized, $target);
        collect();
        churn();
        check(!$saved->data || $saved->data->next->data[0] instanceof stdClass, 'it is whole');
        $saved->data = null;
        expect_freed('target');
    });
}
