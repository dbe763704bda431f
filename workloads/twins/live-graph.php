<?php
// A dependency solver: a large connected graph is walked again and again, and nothing is garbage. 8,000 jobs.
class Repository { public $packages; }
class Package { public $repository; public $requires; }
$repository = new Repository;
$repository->packages = array();
for ($i = 0; $i < /*packages*/200000; $i++) {
    $package = new Package;
    $package->repository = $repository;
    if ($i > 0) { $package->requires[] = $repository->packages[($i * 7919 + 13) % 1000003 % $i]; }
    $repository->packages[] = $package;
}
function visit($package) { return $package->requires !== null; }
function job($n) {
    global $repository;
    for ($i = 0; $i < /*visits*/100; $i++) { visit($repository->packages[($n * /*visits*/100 + $i) % /*packages*/200000]); }
}
