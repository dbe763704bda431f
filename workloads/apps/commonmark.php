<?php

/*
 * A Markdown service on league/commonmark, with GitHub's extensions.
 *
 * Each job turns one document into HTML. The library's tree links each node to its parent and to
 * both siblings, and is dropped when the job ends.
 */

use League\CommonMark\GithubFlavoredMarkdownConverter;

error_reporting(E_ALL & ~E_DEPRECATED);
set_include_path('/usr/share/php');
require 'League/CommonMark/autoload.php';

const SECTIONS = /*sections*/4;

function releaseNotes(int $major, int $minor): string
{
    return <<<MARKDOWN
        ## Release $major.$minor

        This release makes **imports** faster and fixes *several* faults in `Queue::drain()`. Read the
        [upgrade notes](https://example.org/upgrade/$major "Upgrading") before you deploy it, or see
        https://example.org/changes for the ~~short~~ full list.

        - [x] Batches are flushed every $minor seconds
        - [ ] Retries back off
          1. first after one second
          2. then after a minute

        > Workers must be restarted, since the message format has changed.

        | Setting | Before | After |
        |---|---:|---:|
        | `batch` | $minor | $major |
        | `timeout` | 30 | 60 |

        ```php
        \$queue->drain(limit: $major);
        ```


        MARKDOWN;
}

$converter = new GithubFlavoredMarkdownConverter(['html_input' => 'escape', 'allow_unsafe_links' => false]);

function job(int $n): int
{
    global $converter;
    $markdown = "# Changes in version $n\n\n";
    for ($minor = 0; $minor < SECTIONS; $minor++) {
        $markdown .= releaseNotes($n, $minor);
    }
    return crc32($converter->convert($markdown)->getContent());
}
