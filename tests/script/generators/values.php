<?php
// Random expressions over values of every type: operators, casts, formats and built-in functions.
// An expression that throws would end the script, so only its last line may be one.

const PRELUDE = <<<'PHP'
    class Point { public $x = 1; public $y = [2]; }
    PHP;
const VARIABLES = '$i = 7; $r = 2.5; $s = "text"; $n = null; $l = [3, "k" => "v", [1]]; $p = new Point; $q = clone $p; unset($u);';

const GRAMMAR = [
    'int' => [
        '0', '1', '-1', '2', '3', '7', '-12', '63', '64', '100', '255', '1_000_003', '0x1F', '0b101', '017', '$i',
        'PHP_INT_MAX', 'PHP_INT_MIN', '4294967296', '9007199254740993', '<digits>', '-<digits>',
    ],
    'small' => ['0', '1', '2', '3', '5', '-1', '-2', '9'],
    'digit' => ['0', '1', '2', '3', '4', '5', '5', '6', '7', '8', '9'],
    'digits' => ['1<digit>', '4<digit><digit>', '9<digit><digit><digit><digit><digit><digit>'],
    'float' => ['<finite>', '<finite>', '<finite>', '<finite>', 'INF', '-INF', 'NAN'],
    'finite' => [
        '0.0', '-0.0', '0.5', '-1.5', '0.1', '1e3', '1e14', '1e15', '1.5e-7', '1e25', '9.3e18', '$r',
        'PHP_FLOAT_EPSILON', '<digits>.<digit><digit>5', '-<digit>.<digit><digit><digit>', '<digit>.<digits>e<small>',
        '(<digits> / <digits>)',
    ],
    'string' => [
        "''", "'0'", "'1'", "'abc'", "'ABC'", "'Az'", "'zz'", "'a9'", "'12'", "'-3'", "'1.5'", "'1e3'", "' 4'", "'4 '", "'5 apples'",
        "'.5'", "'007'", "'0x1A'", "'9223372036854775808'", "'1e1000'", "'é'", '$s', '"$s:$i {$l[0]} $l[k] $p->x"',
        '"\t\x41\101\u{e9}\q"', "'-'",
    ],
    'array' => ['[]', '[1, 2]', '[2, 1]', "['a' => 1, 'b' => 2]", "['b' => 2, 'a' => 1]", '[<scalar>, <scalar>]', '[<key> => <scalar>, 5]', '$l'],
    'key' => ['0', '1', '2', '-1', "'k'", "'1'", "'01'", 'true', 'null', '1.0', '$i'],
    'number' => ['<int>', '<float>'],
    'scalar' => ['<int>', '<int>', '<float>', '<float>', '<string>', '<string>', 'true', 'false', 'null', '$n'],
    'value' => ['<scalar>', '<scalar>', '<scalar>', '<scalar>', '<array>', '<place>', '<object>', '(<expression>)'],
    'object' => ['$p', '$q'],
    'place' => ['$i', '$r', '$s', '$n', '$u', '$l[0]', '$l["k"]', '$l[1][0]', '$p->x', '$p->y[0]'],
    'read' => ['<place>', '$l[<key>]', '$l[<key>][<small>]', '$s[<small>]', '$p->z', '$n->z', '$n?->z->w', '$p?->x', '$i[0]'],
    'arithmetic' => ['+', '-', '*', '/', '%', '**', '.', '<<', '>>'],
    'bitwise' => ['&', '|', '^'],
    'comparison' => ['==', '!=', '===', '!==', '< ', '<=', '>', '>=', '<=>'],
    'logic' => ['&&', '||', 'xor', 'and', 'or', '?:', '??'],
    'operator' => ['<arithmetic>', '<arithmetic>', '<comparison>', '<logic>'],
    'flags' => ['', '', '', '8', '-8', '08', '+', '+09', "'*10", '-06'],
    'precision' => ['', '.0', '.2', '.10'],
    'expression' => [
        '<value> <arithmetic> <value>', '<number> <arithmetic> <number>', '<value> <comparison> <value>',
        '<value> <comparison> <value>', '<value> <logic> <value>', '<number> <bitwise> <scalar>', '<array> + <array>',
        '<small> <operator> <small> <operator> <small> <operator> $i', '<value> ? <value> : <value>',
        '-(<value>)', '+(<value>)', '!<value>', '~<number>', '(int) <value>', '(float) <value>', '(string) <value>',
        '(bool) <value>', '(array) <value>', '(array) (object) <scalar>', '(array) (object) <array>',
        '<value> instanceof Point',
        '<read>', '@<read>', '<read> ?? 9', 'isset(<read>)', 'empty(<read>)',
        '[<place>++, <place>--, ++<place>, --<place>]', '[$v = <scalar>, ++$v, $v = <scalar>, --$v]',
        '<place> <arithmetic>= <value>', '<place> ??= <value>', '<place> = <value>', '(function () use ($s) { $s[<small>] = <scalar>; return $s; })()',
        'sprintf("%<flags>d|%<flags>u", <scalar>, <int>)', 'sprintf("%<flags>x|%<flags>X|%<flags>o|%<flags>b|%c%%", <int>, <int>, <int>, <small>, 65)',
        'sprintf("%<flags><precision>f|%<flags><precision>e", <finite>, <finite>)', 'sprintf("%<flags><precision>g|%G|%E", <finite>, <float>, <float>)',
        'sprintf(\'%2$s %1$s\', <scalar>, <scalar>)', 'sprintf("%<flags><precision>s|", <scalar>)',
        'round(<number>)', 'round(<float>, <small>)', 'number_format(<number>)', 'number_format(<float>, <small>)',
        "number_format(<number>, 2, ',', ' ')", 'intdiv(<int>, <int>)', 'strlen(<scalar>)', 'count(<value>)',
        'floor(<scalar>)', 'ceil(<number>)', 'abs(<scalar>)', 'sqrt(<number>)', 'pow(<value>, <value>)', 'pow(<small>, <small>)',
        'str_pad(<scalar>, <small>)', 'str_pad(<scalar>, 1<digit>, <string>, <small>)', "str_pad(<scalar>, <digit>, '-+', STR_PAD_BOTH)",
        'min(<value>, <value>)', 'max(<value>, <value>, <value>)', 'max(<array>)', 'min(<array>)',
        'str_repeat(<scalar>, <small>)', 'range(<small>, <small>)', 'range(<small>, <small>, <small>)',
        'range(0, <small>, 0.75)', "range('a', 'e', <small>)", 'array_fill(<small>, <small>, <scalar>)',
        '[mt_srand(<int>), mt_rand(), mt_rand(<small>, <digits>), mt_rand(PHP_INT_MIN, <int>), mt_rand(0, 255)]',
        '[array_push($l, <value>), array_shift($l), array_pop($l), $l]',
    ],
];

// Tries a statement on this PHP. mt_rand() is the generator's own, so its state is carried over.
function throws(string $statement): ?bool
{
    $seed = mt_rand();
    ob_start();
    try {
        @eval(VARIABLES . $statement);
        return false;
    } catch (ParseError) {
        return null;
    } catch (Error) {
        return true;
    } finally {
        ob_end_clean();
        mt_srand($seed);
    }
}

function generate(): string
{
    if (!class_exists('Point')) {
        eval(PRELUDE);
    }
    $script = "<?php\n" . PRELUDE . "\n";
    $last = '';
    for ($i = 0; $i < 60; $i++) {
        $statement = 'var_dump(' . expand('<expression>', GRAMMAR) . ');';
        $throws = throws($statement);
        $line = VARIABLES . " echo __LINE__, ' '; $statement\n";
        if ($throws) {
            $last = $line;
        } elseif ($throws === false) {
            $script .= $line;
        }
    }
    return $script . $last;
}
