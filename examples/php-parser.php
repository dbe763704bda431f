<?php

/*
 * A worker on a real library, given as a file: the app `php-parser`, which needs Debian's package
 * of that name.
 *
 *     cyclebench tune -w examples/php-parser.php --php php --memory-limit 128M
 */

require __DIR__ . '/../workloads/apps/php-parser.php';
