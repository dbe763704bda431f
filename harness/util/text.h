/* Building strings, and writing figures as people read them. */
#ifndef CYCLEBENCH_HARNESS_UTIL_TEXT_H
#define CYCLEBENCH_HARNESS_UTIL_TEXT_H

#include "harness/util/memory.h"

#include <stdarg.h>
#include <stdint.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

enum { LONGEST_UTF8 = 4 }; /* bytes in a character */

/* New strings, which the caller frees. */
char *text_printf(const char *format, ...) PRINTF_LIKE(1, 2);
char *text_vprintf(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

/* Both add to `*text`, which starts as NULL. The separator goes only between items. */
void text_append(char **text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_join(char **text, const char *separator, const char *item);

/* Turns control characters into spaces, so that users' text stays on its line. */
void text_flatten(char *text);

/* A new string that a shell reads as this one word; it is quoted only if it has to be. */
char *text_shell_word(const char *word);

/* Cuts a text to at most this many bytes, and never inside a UTF-8 character. */
void text_shorten(char *text, size_t most);

/* A figure's text, by value: printf("%s", format_bytes(n).text). NaN, for missing, gives "-". */
typedef struct figure_text {
    char text[32];
} figure_text;

figure_text format_bytes(double bytes);     /* 0, 512 B, 1.50 KiB, 128 MiB */
figure_text format_seconds(double seconds); /* 0, 85 ns, 1.25 ms, 12.0 s */
figure_text format_share(double share);     /* 0, <1%, 76% */
figure_text format_count(double count);     /* 1,234,567 */

/* Exactly, as an option takes them: 10k, 1500; 128M, 1000. */
figure_text format_count_option(uint64_t count);
figure_text format_size_option(uint64_t bytes);

#endif
