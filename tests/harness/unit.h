/* cmocka, after the headers that it needs first. */
#ifndef CYCLEBENCH_TESTS_HARNESS_UNIT_H
#define CYCLEBENCH_TESTS_HARNESS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#endif
