<?php

/*
 * The pdepend command, which measures the size, complexity and coupling of PHP code.
 *
 * A job is one whole `pdepend --summary-xml=FILE SOURCES`, with its cache in memory. It reads the
 * first FILES source files of Doctrine ORM, and holds all of their syntax trees until it ends.
 */

use PDepend\TextUI\Command;
use Symfony\Component\Filesystem\Filesystem;
use Symfony\Component\Finder\Finder;

error_reporting(E_ALL & ~E_DEPRECATED);
set_include_path('/usr/share/php');
require 'PDepend/autoload.php';
require_once 'Symfony/Component/Finder/autoload.php';

const FILES = /*files*/200;

const CONFIGURATION = <<<'XML'
    <?xml version="1.0"?>
    <symfony:container xmlns:symfony="http://symfony.com/schema/dic/services"
                       xmlns="http://pdepend.org/schema/dic/pdepend">
      <config><cache><driver>memory</driver></cache></config>
    </symfony:container>
    XML;

/** @return list<string> */
function sourceFiles(string $library): array
{
    $files = Finder::create()->in($library)->name('*.php')->notName('autoload.php')->sortByName();
    return array_slice(array_keys(iterator_to_array($files)), 0, FILES);
}

$folder = sys_get_temp_dir() . '/cyclebench-pdepend-' . bin2hex(random_bytes(8));
register_shutdown_function([new Filesystem(), 'remove'], $folder);
mkdir($folder, 0700);
file_put_contents("$folder/pdepend.xml", CONFIGURATION);
$sources = implode(',', sourceFiles(dirname(stream_resolve_include_path('Doctrine/ORM/autoload.php'))));

function job(int $n): int
{
    global $folder, $sources;
    $report = "$folder/summary.xml";
    $_SERVER['argv'] = ['pdepend', '--quiet', "--configuration=$folder/pdepend.xml", "--summary-xml=$report", $sources];
    $status = Command::main();
    if ($status !== 0) {
        throw new RuntimeException("pdepend ended with status $status");
    }
    // The date changes, and a large `npath` depends on whether PHP has bcmath.
    return crc32(preg_replace('/ (generated|npath)="[^"]*"/', '', file_get_contents($report)));
}
