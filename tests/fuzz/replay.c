/* Stands in for libFuzzer: gives the target each file that is named. */
#include "tests/fuzz/target.h"

#include "harness/util/file.h"
#include "harness/util/memory.h"

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        size_t length;
        char *text = file_read(argv[i], (size_t)1 << 20, &length);
        if (!text) {
            perror(argv[i]);
            return EXIT_FAILURE;
        }
        puts(argv[i]);
        fflush(stdout);
        /* With no NUL after it, as from libFuzzer, so that a sanitizer sees a read past the end. */
        uint8_t *data = must(realloc(text, length ? length : 1));
        LLVMFuzzerTestOneInput(data, length);
        free(data);
    }
    return argc > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
