/* What libFuzzer calls, and what each target promises of a refusal. */
#ifndef CYCLEBENCH_TESTS_FUZZ_TARGET_H
#define CYCLEBENCH_TESTS_FUZZ_TARGET_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FUZZ_INPUT_NAME "input"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A refusal is one line that begins with the file's name. */
static inline void fuzz_check_refusal(const char *message) {
    if (strncmp(message, FUZZ_INPUT_NAME, strlen(FUZZ_INPUT_NAME)) != 0 || strchr(message, '\n')) {
        fprintf(stderr, "a malformed refusal: %s\n", message);
        abort();
    }
}

#endif
