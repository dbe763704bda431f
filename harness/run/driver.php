<?php

/*
 * Runs one request of a workload on real PHP 7.3 or later, as `php -r` with NAME=NUMBER settings
 * and then the script's path; with no path, the script's text is on standard input.
 *
 * It reports on descriptor 3, a line at a time, and real.c says what each line holds. It keeps no
 * history, sets no global and makes no object or lasting array, so it adds nothing to the root
 * buffer and little to the heap. Times are nanoseconds since set-up began.
 */

namespace Cyclebench;

final class Driver
{
    private const STRIDE_NANOSECONDS = 64000;
    private const STRIDE_MOST_MEAN = 1024;
    private const STRIDE_WINDOW = 32;
    private const FLUSH_BYTES = 2000;

    // The settings. Jobs are numbered from `first` up to, but not including, `last`.
    private static $first = 0;
    private static $last = 0;
    private static $duration = 0;
    private static $limit = 0;
    private static $off = 0;
    private static $every = 0;
    private static $roots = 0;
    private static $growth = 0;
    private static $record = 0;
    private static $probe = 0;

    public static $script = '';
    public static $source = '';

    private static $out;
    private static $lines = '';
    private static $ballast = '';
    private static $ended = false;
    private static $setUp = false;
    private static $origin = 0;
    private static $baseline = 0;
    private static $job = 0;
    private static $lapBegan = 0;
    private static $baseBytes = 0;
    private static $baseRuns = 0;
    private static $collections = 0;
    private static $runsSeen = 0;
    private static $runsTimed = 0;
    private static $collectorTime = 0.0;
    private static $paused = 0;

    public static function begin(): void
    {
        $last = $GLOBALS['argc'] - 1;
        self::$script = $GLOBALS['argv'][$last];
        for ($i = 1; $i < $last; $i++) {
            [$name, $value] = explode('=', $GLOBALS['argv'][$i]);
            self::${$name} = (int) $value;
        }
        // Element by element, since replacing a shared array would buffer the old one as a root.
        for ($i = 1; $i <= $last; $i++) {
            unset($GLOBALS['argv'][$i], $_SERVER['argv'][$i]);
        }
        $GLOBALS['argv'][0] = $_SERVER['argv'][0] = self::$script;
        $GLOBALS['argc'] = $_SERVER['argc'] = 1;
        $_SERVER['SCRIPT_FILENAME'] = $_SERVER['SCRIPT_NAME'] = $_SERVER['PHP_SELF'] = self::$script;
        self::$source = '?>' . file_get_contents('php://stdin');
        self::$out = fopen('php://fd/3', 'w');
        self::$job = self::$first;
        register_shutdown_function(self::class . '::shutDown');
    }

    /** Brings the heap up to its peak so far, so that the peak from here on is the script's. */
    public static function startClock(): void
    {
        self::$off ? gc_disable() : gc_enable();
        self::$ballast = str_repeat(' ', memory_get_peak_usage() - memory_get_usage());
        self::$baseline = memory_get_usage();
        self::$origin = hrtime(true);
        self::applyLimit();
    }

    private static function applyLimit(): void
    {
        if (@ini_set('memory_limit', (string) self::$limit) === false || memory_get_usage(true) > self::$limit) {
            self::fail('M', 'PHP already holds ' . memory_get_usage(true) . ' bytes, more than the limit');
        }
    }

    private static function now(): int
    {
        return hrtime(true) - self::$origin;
    }

    private static function bytes(): int
    {
        return max(0, memory_get_usage() - self::$baseline);
    }

    private static function say(string $line): void
    {
        self::$lines .= "$line\n";
        if (strlen(self::$lines) > self::FLUSH_BYTES || self::$ended) {
            self::flush();
        }
    }

    private static function flush(): void
    {
        fwrite(self::$out, self::$lines);
        self::$lines = '';
    }

    /** From 8.3 the engine times its own runs: one run since the last look is one known pause. */
    private static function noticeRuns(int $at): void
    {
        $status = gc_status();
        if ($status['runs'] === self::$runsSeen + 1 && isset($status['collector_time'])) {
            $length = (int) (($status['collector_time'] - self::$collectorTime) * 1e9);
            self::say('P ' . self::$job . ' ' . max(0, $at - $length) . " $length");
            self::$runsTimed++;
        }
        self::$runsSeen = $status['runs'];
        self::$collectorTime = $status['collector_time'] ?? 0.0;
    }

    private static function isDue(): bool
    {
        if (self::$every && (self::$job - self::$first) % self::$every === 0) {
            return true;
        }
        if (self::$roots && gc_status()['roots'] >= self::$roots) {
            return true;
        }
        if (self::$growth && !self::$off && gc_status()['runs'] !== self::$baseRuns) {
            self::rebase();
        }
        return self::$growth && memory_get_usage() - self::$baseBytes >= self::$growth;
    }

    private static function rebase(): void
    {
        self::$baseRuns = gc_status()['runs'];
        self::$baseBytes = memory_get_usage();
    }

    private static function collect(): void
    {
        self::$collections++;
        if (!self::$record) {
            gc_collect_cycles();
            self::rebase();
            return;
        }
        $entered = self::now();
        self::noticeRuns($entered);
        $before = self::bytes();
        $began = self::now();
        gc_collect_cycles();
        $ended = self::now();
        self::rebase();
        if (self::$baseRuns > self::$runsSeen) {
            $job = self::$job;
            $length = $ended - $began;
            self::say("H $job $began $before\nP $job $began $length\nH $job $ended " . self::bytes());
            self::$paused += $length;
            self::$runsTimed += self::$baseRuns - self::$runsSeen;
            self::$runsSeen = self::$baseRuns;
            self::$collectorTime = gc_status()['collector_time'] ?? 0.0;
        }
        self::$lapBegan += self::now() - $entered;
    }

    /** Returns the time that the jobs took, less any collection between them. */
    private static function timeJobs(int $count): int
    {
        $job = &self::$job;
        $stop = $job + $count;
        $hasRules = self::$every || self::$roots || self::$growth;
        self::$lapBegan = hrtime(true);
        while ($job < $stop) {
            \job(+$job);
            $job++;
            if ($hasRules && self::isDue()) {
                self::collect();
            }
        }
        return hrtime(true) - self::$lapBegan;
    }

    /** Strides as in stride.h: all but the last job are timed together, and the last alone. */
    private static function runUntil(int $last, int $deadline): void
    {
        static $mean = 1, $random = 1, $strides = 0, $jobs = 0, $spent = 0;
        $at = self::now();
        while (self::$job < $last && ($at < $deadline || self::$job === self::$first)) {
            $random = $random * 48271 % 2147483647;
            $count = min(1 + $random % (2 * $mean - 1), $last - self::$job);
            $batch = $count > 1 ? self::timeJobs($count - 1) : 0;
            $single = self::timeJobs(1);
            $began = $at;
            $at = self::now();
            if (self::$record) {
                self::noticeRuns($at);
                self::say('J ' . self::$job . " $at " . self::bytes() . " $count $batch $single");
            }
            $jobs += $count;
            $spent += $at - $began;
            if (++$strides === self::STRIDE_WINDOW || $spent > 2 * self::STRIDE_WINDOW * self::STRIDE_NANOSECONDS) {
                $mean = max(1, min(intdiv(self::STRIDE_NANOSECONDS * $jobs, $spent + 1), self::STRIDE_MOST_MEAN));
                $strides = $jobs = $spent = 0;
                self::flush();
            }
        }
    }

    /** What is left once collecting frees nothing more is what is reachable. */
    private static function sampleReachable(): void
    {
        $rounds = 0;
        while (gc_collect_cycles() > 0 && $rounds < 8) {
            $rounds++;
        }
        self::flush();
        self::say('L ' . self::$job . ' ' . self::bytes());
    }

    public static function run(): void
    {
        if (!function_exists('job')) {
            self::end('S');
            return;
        }
        self::applyLimit();
        self::$setUp = true;
        $began = self::now();
        self::noticeRuns($began);
        self::say('H ' . self::$job . " $began " . self::bytes());
        self::rebase();
        if (!self::$record && !self::$duration) {
            self::timeJobs(self::$last - self::$job);
        }
        for ($eighths = self::$probe ? 3 : 8; $eighths <= 8; $eighths++) {
            self::runUntil(
                intdiv(self::$last, 8) * $eighths + intdiv(self::$last % 8 * $eighths, 8),
                self::$duration ? $began + intdiv(self::$duration, 8) * $eighths : PHP_INT_MAX
            );
            if (self::$probe) {
                self::sampleReachable();
            }
        }
        self::end('D');
    }

    private static function end(string $ending): void
    {
        $at = self::now();
        $heap = self::bytes() . ' ' . (memory_get_peak_usage() - self::$baseline) . ' ' . memory_get_peak_usage(true);
        self::noticeRuns($at);
        $status = gc_status();
        $allTimed = (int) (self::$runsTimed === $status['runs']);
        $paused = (int) (($status['collector_time'] ?? -1) * 1e9);
        self::$ended = true;
        self::say(
            'E ' . self::$job . " $at $heap $status[runs] $status[collected] $status[threshold] $status[roots] "
            . self::$collections . " $allTimed " . ($paused < 0 && $allTimed ? self::$paused : $paused) . "\n$ending"
        );
    }

    public static function fail(string $kind, string $message): void
    {
        ini_set('memory_limit', '-1');
        self::end("$kind " . strtr($message, "\r\n\0", '   '));
        exit(255);
    }

    public static function place(string $file, int $line): string
    {
        return self::$script === '' || $file === __FILE__ ? '' : "$file:$line: ";
    }

    public static function shutDown(): void
    {
        if (self::$ended) {
            return;
        }
        ini_set('memory_limit', '-1');
        $error = error_get_last();
        if ($error && $error['type'] & (E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR)) {
            $kind = preg_match('/^(Allowed memory size|Out of memory)/', $error['message']) ? 'M' : 'F';
            self::fail($kind, self::place($error['file'], $error['line']) . $error['message']);
        }
        self::end(function_exists('job') ? 'X ' . (int) self::$setUp : 'S');
    }
}

// The script is loaded here, outside any function, so that its variables are global.
Driver::begin();
try {
    Driver::startClock();
    Driver::$script === '' ? eval(Driver::$source) : require Driver::$script;
    Driver::run();
} catch (\Throwable $thrown) {
    $place = Driver::place($thrown->getFile(), $thrown->getLine());
    Driver::fail('F', $place . 'uncaught ' . get_class($thrown) . ': ' . $thrown->getMessage());
}
