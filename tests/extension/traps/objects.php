<?php

trap('a property table with indirect slots', function () {
    $node = ring(new Node());
    $node->data = leaf('declared');
    $node->added = [$node, leaf('added')];
    foreach ($node as $unused);
    unset($unused);
    expect_kept('declared', 'added');
    unset($node);
    expect_freed('declared', 'added');
});

trap('a property table that an array shares', function () {
    $object = new stdClass();
    $object->leaf = leaf('shared');
    $object->box = new Node();
    $object->box->next = $object;
    $array = (array) $object;
    unset($object);
    expect_kept('shared');
    check($array['box']->next->leaf === $array['leaf'], 'the object is whole');
    unset($array);
    expect_freed('shared');
});

trap('garbage that holds a property table both ways', function () {
    foreach ([false, true] as $arrayFirst) {
        $box = new Node();
        $array = ['box' => $box, 'leaf' => leaf('both')];
        $box->data = $arrayFirst ? [$array, (object) $array] : [(object) $array, $array];
        $box->next = [(object) $array, clone (object) $array];
        unset($box, $array);
        expect_freed('both');
    }
});

trap('a property table that is itself a root', function () {
    $box = new Node();
    $array = ['box' => $box, 'leaf' => leaf('table')];
    $box->next = (object) $array;
    $copy = $array;
    $box->data = $box;
    unset($array, $copy);
    unset($box);
    expect_freed('table');
});

trap('closures', function () {
    $self = function () use (&$self) {
    };
    $node = new Node();
    $node->data = leaf('bound');
    $node->next = Closure::bind(function () {
        static $cache;
        $cache = [$this, leaf('static')];
    }, $node);
    ($node->next)();
    $node->callable = $node->next->__invoke(...);
    expect_kept('bound', 'static');
    unset($self, $node);
    expect_freed('bound', 'static');
});

trap('containers of the standard library', function () {
    $fills = [
        fn ($node) => new ArrayObject([$node]),
        fn ($node) => new ArrayObject($node),
        fn ($node) => new ArrayIterator([$node]),
        fn ($node) => SplFixedArray::fromArray([$node, 1]),
        fn ($node) => new CachingIterator(new ArrayIterator([$node])),
        fn ($node) => new RecursiveIteratorIterator(new RecursiveArrayIterator([[$node]])),
        fn ($node) => new CallbackFilterIterator(new EmptyIterator(), fn () => $node),
        fn ($node) => new ReflectionObject($node),
        function ($node) {
            $storage = new SplObjectStorage();
            $storage[$node] = $storage;
            return $storage;
        },
        function ($node) {
            $queue = new SplQueue();
            $queue[] = $node;
            $heap = new SplPriorityQueue();
            $heap->insert($queue, 1);
            return $heap;
        },
        function ($node) {
            $date = new class () extends DateTime {
                public $node;
            };
            $date->node = $node;
            return $date;
        },
    ];
    foreach ($fills as $fill) {
        $node = new Node();
        $node->data = leaf('contained');
        $container = $node->next = $fill($node);
        unset($node);
        expect_kept('contained');
        unset($container);
        expect_freed('contained');
    }
});

trap('an object that a loop is iterating', function () {
    $storage = new ArrayObject([1, 2, 3]);
    $storage[] = [$storage, leaf('iterated')];
    foreach ($storage as $unused) {
        unset($storage);
        expect_kept('iterated');
    }
});

trap('freeing that runs PHP code', function () {
    $wrapper = new class () {
        public static int $closed = 0;
        public $context;

        public function stream_open(): bool
        {
            return true;
        }

        public function stream_close(): void
        {
            self::$closed++;
            churn(200);
            gc_collect_cycles();
        }
    };
    stream_wrapper_register('closing', $wrapper::class);
    for ($i = 0; $i < 3; $i++) {
        ring(new Node())->data = [fopen('closing://', 'r'), ring(new Node())];
    }
    collect();
    check(!collects() || $wrapper::$closed === 3, 'each stream is closed once');
});

trap('lazy objects', function () {
    $class = new ReflectionClass(Node::class);
    foreach (['newLazyGhost', 'newLazyProxy'] as $method) {
        foreach ([false, true] as $initialise) {
            $box = new Node();
            $box->data = leaf('lazy');
            $box->next = $class->$method(function (Node $lazy) use ($box, $method) {
                collect();
                $real = $method === 'newLazyGhost' ? $lazy : new Node();
                $real->data = $box;
                return $real === $lazy ? null : $real;
            });
            $initialise ? $box->next->data : (array) $box->next;
            expect_kept('lazy');
            check($class->isUninitializedLazyObject($box->next) !== $initialise, 'a run initialises nothing');
            unset($box);
            expect_freed('lazy');
        }
    }
}, 80400);
