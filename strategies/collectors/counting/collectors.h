/*
 * Every cycle collector, as X(symbol, name). Each is compiled for the PHP 7 model and for the real
 * engine. Those of PHP 5 are compiled for its model too.
 */
#ifndef CYCLEBENCH_COUNTING_COLLECTORS_H
#define CYCLEBENCH_COUNTING_COLLECTORS_H

#include "collectors/collector.h"

#define CB_EACH_COLLECTOR(X)                                                                       \
    X(php52, "php52")                                                                              \
    X(php53, "php53")                                                                              \
    X(php70, "php70")                                                                              \
    X(php73, "php73")                                                                              \
    X(php82, "php82")                                                                              \
    X(php85, "php85")                                                                              \
    X(php85_scaled, "php85-scaled")                                                                \
    X(php85_aged, "php85-aged")                                                                    \
    X(paced, "paced")

#endif
