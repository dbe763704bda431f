<?php

/*
 * Composer's dependency solver, on a local repository that set-up generates from a fixed seed.
 *
 * A job is one whole `composer update --no-install`, which picks a version of each package and
 * writes the lock file. Composer calls gc_disable() while it solves; KEEP_GC undoes that, to show
 * what it saves.
 */

use Composer\Console\Application;
use Composer\Json\JsonFile;
use Composer\Repository\FilesystemRepository;
use Composer\Script\ScriptEvents;
use Composer\Util\Platform;
use Symfony\Component\Console\Input\StringInput;
use Symfony\Component\Console\Output\BufferedOutput;
use Symfony\Component\Filesystem\Filesystem;

error_reporting(E_ALL & ~E_DEPRECATED);
set_include_path('/usr/share/php');
require 'Composer/autoload.php';

const LIBRARIES = /*libraries*/100;
const MAJORS = 4;
const MINORS = /*minors*/10;
const KEEP_GC = /*keep-gc*/0;

/**
 * A release needs a few libraries with lower numbers, each in its own major version or the one
 * before. Every first major version fits with every other, so there is always a solution.
 *
 * @return array<string, string>
 */
function requirements(int $library, int $major): array
{
    $required = [];
    for ($i = 0; $i < min($library, 4); $i++) {
        $oldest = max(1, $major - mt_rand(0, 1));
        $required['acme/library' . mt_rand(0, $library - 1)] = "^$oldest." . mt_rand(0, MINORS - 1) . " || ^$major.0";
    }
    return $required;
}

/** @return list<array<string, mixed>> */
function releases(): array
{
    mt_srand(1);
    $releases = [];
    for ($library = 0; $library < LIBRARIES; $library++) {
        $name = "acme/library$library";
        for ($release = 0; $release < MAJORS * MINORS; $release++) {
            $major = 1 + intdiv($release, MINORS);
            $version = "$major." . $release % MINORS . '.0';
            $releases[] = [
                'name' => $name,
                'version' => $version,
                'dist' => ['type' => 'zip', 'url' => "$name-$version.zip"],
                'require' => requirements($library, $major),
            ];
        }
    }
    return $releases;
}

/** The project needs the last ten libraries, and holds the first back by one major version. */
function writeProject(string $folder): void
{
    $required = ['acme/library0' => '<' . MAJORS];
    for ($library = max(1, LIBRARIES - 10); $library < LIBRARIES; $library++) {
        $required["acme/library$library"] = '*';
    }
    file_put_contents("$folder/packages.json", json_encode(['packages' => releases()]));
    file_put_contents("$folder/composer.json", json_encode([
        'name' => 'acme/project',
        'version' => '1.0.0',
        'repositories' => [['packagist.org' => false]],
        'require' => $required,
    ]));
}

$folder = sys_get_temp_dir() . '/cyclebench-composer-' . bin2hex(random_bytes(8));
register_shutdown_function([new Filesystem(), 'remove'], $folder);
mkdir($folder, 0700);
writeProject($folder);

// Keep to the folder, whatever the user's own settings are, and do not ask stty for a size.
$environment = [
    'COMPOSER' => "$folder/composer.json",
    'COMPOSER_HOME' => $folder,
    'COMPOSER_CACHE_DIR' => "$folder/cache",
    'COMPOSER_VENDOR_DIR' => "$folder/vendor",
    'COMPOSER_ALLOW_SUPERUSER' => '1',
    'COLUMNS' => '80',
    'LINES' => '24',
];
foreach ($environment as $name => $value) {
    Platform::putEnv($name, $value);
}

function job(int $n): int
{
    global $folder;
    $application = new Application();
    $application->setAutoExit(false);
    $composer = $application->getComposer();
    // Composer 2.5 cannot read a repository's file:// URL on PHP 8.5, so the file is added here.
    $composer->getRepositoryManager()->addRepository(new FilesystemRepository(new JsonFile("$folder/packages.json")));
    if (KEEP_GC) {
        $composer->getEventDispatcher()->addListener(ScriptEvents::PRE_UPDATE_CMD, fn () => gc_enable());
    }
    $output = new BufferedOutput();
    if ($application->run(new StringInput('update --no-install --no-audit --no-interaction'), $output) !== 0) {
        throw new RuntimeException($output->fetch());
    }
    $lock = json_decode(file_get_contents("$folder/composer.lock"), true);
    unlink("$folder/composer.lock");
    return crc32(json_encode(array_column($lock['packages'], 'version', 'name')));
}
