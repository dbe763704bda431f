<?php

/*
 * A static analyser on nikic/php-parser.
 *
 * Each job parses one of the library's own source files, links every node to its parent, and
 * finds the method around each call. The latest trees stay in a cache, as an analyser's do.
 */

use PhpParser\Node;
use PhpParser\NodeTraverser;
use PhpParser\NodeVisitor\FindingVisitor;
use PhpParser\NodeVisitor\ParentConnectingVisitor;
use PhpParser\ParserFactory;

error_reporting(E_ALL & ~E_DEPRECATED);
set_include_path('/usr/share/php');
require 'PhpParser/autoload.php';

const CACHED_TREES = /*cached-trees*/400;

function enclosingMethod(?Node $node): string
{
    while ($node && !$node instanceof Node\Stmt\ClassMethod) {
        $node = $node->getAttribute('parent');
    }
    return $node ? $node->name->toString() : '';
}

$library = dirname(stream_resolve_include_path('PhpParser/autoload.php'));
$sources = array_map('file_get_contents', glob("$library/{Builder,Node,NodeVisitor}/*.php", GLOB_BRACE));

// The library's versions 4 and 5 make a parser in different ways.
$factory = new ParserFactory();
$parser = method_exists($factory, 'createForHostVersion')
    ? $factory->createForHostVersion()
    : $factory->create(ParserFactory::PREFER_PHP7);
$calls = new FindingVisitor(fn (Node $node): bool => $node instanceof Node\Expr\CallLike);
$traverser = new NodeTraverser();
$traverser->addVisitor(new ParentConnectingVisitor());
$traverser->addVisitor($calls);
$cache = [];

function job(int $n): int
{
    global $sources, $parser, $traverser, $calls, $cache;
    $tree = $parser->parse($sources[$n % count($sources)]);
    $cache[$n % CACHED_TREES] = $traverser->traverse($tree);
    $report = "ends at line {$tree[count($tree) - 1]->getEndLine()}\n";
    foreach ($calls->getFoundNodes() as $call) {
        $report .= "{$call->getLine()}: {$call->getType()} in " . enclosingMethod($call) . "\n";
    }
    return crc32($report);
}
