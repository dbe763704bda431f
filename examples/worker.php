<?php

/*
 * A queue worker whose messages and envelopes point at each other. It runs on every model and on
 * real PHP.
 *
 *     cyclebench run -w examples/worker.php -n 20k --memory-limit 128M
 *     cyclebench tune -w examples/worker.php --memory-limit 128M
 */

declare(strict_types=1);

final class Message
{
    public $envelope;
    public $body;
}

final class Envelope
{
    public $message;
}

function job(int $n): void
{
    $message = new Message();
    $message->body = str_repeat('m', 40000);
    $message->envelope = new Envelope();
    $message->envelope->message = $message;
}
