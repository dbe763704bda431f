/* A `leaks` document in words. */
#ifndef CYCLEBENCH_HARNESS_LEAKS_PRINT_H
#define CYCLEBENCH_HARNESS_LEAKS_PRINT_H

#include <jansson.h>
#include <stdio.h>

/* One sentence, as a new string, from the rest of the document. */
char *leaks_summary(const json_t *document);

void leaks_print(const json_t *document, FILE *out);

/* A row for each holder and each kind of cycle. */
void leaks_print_csv(const json_t *document, FILE *out);

#endif
