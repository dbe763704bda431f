<?php

/*
 * An API client on Guzzle's promises, with a service in the same process in place of the network.
 *
 * Each job fetches a batch of users, a few at a time. A coroutine for each user makes one request
 * and then two together. One request in 13 fails, and is tried again.
 */

use GuzzleHttp\Promise\Coroutine;
use GuzzleHttp\Promise\Each;
use GuzzleHttp\Promise\Promise;
use GuzzleHttp\Promise\PromiseInterface;
use GuzzleHttp\Promise\Utils;

error_reporting(E_ALL & ~E_DEPRECATED);
set_include_path('/usr/share/php');
require 'GuzzleHttp/Promise/autoload.php';

const USERS = /*users*/20;
const CONCURRENCY = /*concurrency*/5;

/** Answers in order when someone waits, as Guzzle's own handler does when it drives cURL. */
final class Transport
{
    /** @var list<array{string, Promise}> */
    private array $pending = [];
    private int $answered = 0;

    public function send(string $path): PromiseInterface
    {
        $promise = new Promise([$this, 'run']);
        $this->pending[] = [$path, $promise];
        return $promise;
    }

    public function run(): void
    {
        while ($this->pending) {
            [$path, $promise] = array_shift($this->pending);
            if (++$this->answered % 13 === 0) {
                $promise->reject(new RuntimeException("503 for $path"));
            } else {
                $promise->resolve(json_encode(['path' => $path, 'id' => crc32($path) % 1000]));
            }
            Utils::queue()->run();
        }
    }
}

final class Client
{
    public function __construct(private Transport $transport)
    {
    }

    public function get(string $path): PromiseInterface
    {
        return $this->transport->send($path)->then(
            fn (string $body): array => json_decode($body, true),
            fn (RuntimeException $failure): PromiseInterface => $this->get($path),
        );
    }

    public function profile(int $id): PromiseInterface
    {
        return Coroutine::of(function () use ($id): Generator {
            $user = yield $this->get("/users/$id");
            [$team, $posts] = yield Utils::all([$this->get("/teams/$user[id]"), $this->get("/users/$id/posts")]);
            yield "$user[path] $team[id] $posts[id]\n";
        });
    }

    /** @return Generator<PromiseInterface> */
    public function profiles(int $first, int $count): Generator
    {
        for ($id = $first; $id < $first + $count; $id++) {
            yield $this->profile($id);
        }
    }
}

$client = new Client(new Transport());

function job(int $n): int
{
    global $client;
    $report = '';
    Each::ofLimitAll($client->profiles($n * USERS, USERS), CONCURRENCY, function (string $line) use (&$report): void {
        $report .= $line;
    })->wait();
    return crc32($report);
}
