<?php

/*
 * A static analyser in miniature, on nikic/php-parser (Debian's php-parser package).
 *
 * Each job parses one of the library's own source files and links every node to its parent, so the
 * whole tree is one knot of cycles. The latest trees stay in a cache, as an analyser's do.
 *
 *     cyclebench tune -w examples/php-parser.php --php php --memory-limit 128M
 */

declare(strict_types=1);

use PhpParser\NodeTraverser;
use PhpParser\NodeVisitor\ParentConnectingVisitor;
use PhpParser\ParserFactory;

require 'PhpParser/autoload.php';

const CACHED_TREES = 400;

$library = dirname(stream_resolve_include_path('PhpParser/autoload.php'));
$sources = array_map('file_get_contents', glob("$library/{Builder,Node,NodeVisitor}/*.php", GLOB_BRACE));

// The library's versions 4 and 5 make a parser in different ways.
$factory = new ParserFactory();
$parser = method_exists($factory, 'createForHostVersion')
    ? $factory->createForHostVersion()
    : $factory->create(ParserFactory::PREFER_PHP7);
$traverser = new NodeTraverser();
$traverser->addVisitor(new ParentConnectingVisitor());
$cache = [];

function job(int $n): void
{
    global $sources, $parser, $traverser, $cache;
    $tree = $parser->parse($sources[$n % count($sources)]);
    $cache[$n % CACHED_TREES] = $traverser->traverse($tree);
}
