<?php
// What the generators share.

function pick(array $choices): mixed
{
    return $choices[mt_rand(0, count($choices) - 1)];
}

// Replaces each <name> with a random choice from that list of the grammar, and so on within it.
function expand(string $text, array $grammar): string
{
    return preg_replace_callback('/<([a-z]+)>/', fn ($name) => expand(pick($grammar[$name[1]]), $grammar), $text);
}
