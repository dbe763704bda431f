/* Numbers as users type them. Suffixes take any letter case, and 1.5k is 1500. */
#ifndef CYCLEBENCH_HARNESS_CLI_QUANTITY_H
#define CYCLEBENCH_HARNESS_CLI_QUANTITY_H

#include <stdbool.h>
#include <stdint.h>

/* The largest count or size, so that every one is exact in JSON. */
#define QUANTITY_MAX (UINT64_C(1) << 53)

/* 10000, 10k, 2M, 1G, in powers of 1,000. Plain digits may take all 64 bits, as a seed does. */
bool parse_count(const char *text, uint64_t *count);

/* 1.5, 0.25, 10k, 4MiB: a count that may have a fraction, or a size with its unit spelt out. */
bool parse_number(const char *text, double *number);

/* 4096, 64K, 128M, 2G, also as 128MB or 128MiB; always in powers of 1,024, as in php.ini. */
bool parse_size(const char *text, uint64_t *bytes);

/* 500us, 5ms, 2s, 5m, 1h; a bare number is seconds. */
bool parse_seconds(const char *text, double *seconds);

#endif
