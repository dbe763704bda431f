/* A real PHP binary: what it is, where its extension is, and the command line that starts it. */
#ifndef CYCLEBENCH_HARNESS_PHP_BINARY_H
#define CYCLEBENCH_HARNESS_PHP_BINARY_H

#include "harness/cli/options.h"

typedef struct real_php_request {
    const char *path;
    const cli_names *ini; /* the user's -d settings; or NULL */
    double timeout;       /* on each question to it, within 1 to 30 s; 0 is 30 s */
    const char *option;   /* that named it, for messages; NULL is "--php" */
    bool needs_extension;
    bool unmeasured; /* it runs with no --memory-limit, so -d may set one */
} real_php_request;

/* It needs no freeing, and its texts last until the program ends. */
typedef struct real_php {
    const char *path;
    char version[32];
    uint32_t version_id;
    uint64_t root_buffer;  /* as compiled */
    const char *extension; /* the file's path; NULL if there is none that it can load */
    bool loads_extension;  /* its own settings do so already */
    bool gc_off_in_ini;
    bool has_opcache;
    const char *disabled_functions;
    const char *prepended_file;
    real_php_request request;
    cli_names ini;
} real_php;

#endif
