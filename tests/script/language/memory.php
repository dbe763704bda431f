<?php
// Limits, peaks and bytes written in place. Only what every version agrees on is printed.
var_dump(memory_get_usage() > 0, 100 / memory_get_usage() < 1, memory_get_usage(true) >= memory_get_usage());

$text = str_repeat('a', 3000000);
$peak = memory_get_peak_usage();
for ($i = 0; $i < 1000; $i++) {
    $text[$i] = 'b';
}
var_dump(memory_get_peak_usage() - $peak < 10000, $text[999] . $text[1000]);
$copy = $text;
$copy[-1] = 'c';
$keys = [$key = str_repeat('k', 2) => 1];
$key[1] = 'e';
$key[2] = 'y';
$keys[$key] = 2;
var_dump($text[-1] . $copy[-1], $keys);

$text = $copy = null;
gc_collect_cycles();
$peak = memory_get_peak_usage();
$real_peak = memory_get_peak_usage(true);
memory_reset_peak_usage();
var_dump($peak - memory_get_peak_usage() > 5000000, $real_peak - memory_get_peak_usage(true) > 4000000);
var_dump(gc_mem_caches() >= 0);

ini_set('memory_limit', '64M');
var_dump(ini_set('memory_limit', -1), ini_set('memory_limit', '1G'), @ini_set('memory_limit', '1K'));
var_dump(@ini_set('memory_limit', '128MB'), ini_set('memory_limit', 100000000), ini_set('memory_limit', '8M'));
ini_set('memory_limit', '512m');
var_dump(ini_set('memory_limit', 134217728), ini_set('memory_limit', '1g'), ini_set('memory_limit', '-1'));
ini_set('zend.enable_gc', 'off');
var_dump(gc_enabled());
gc_disable();
var_dump(ini_set('zend.enable_gc', 0));

$label = sprintf('%s-%d', 'row', 7);
$label['1'] = 'a';
$label .= '!';
var_dump($label, [sprintf('k%d', 1) => sprintf('')], strlen(sprintf('%300d', 1) . 'x'));
