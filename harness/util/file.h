/* Whole files. A function that fails returns false or NULL and leaves the cause in errno. */
#ifndef CYCLEBENCH_HARNESS_UTIL_FILE_H
#define CYCLEBENCH_HARNESS_UTIL_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* The bytes and a NUL, which the caller frees. More than `limit` bytes is EFBIG. */
char *file_read(const char *path, size_t limit, size_t *length);

/* Afterwards `path` holds all of `bytes`, or else what it held before. A symbolic link is
 * followed; a device or a pipe is written to in place. */
bool file_write_whole(const char *path, const void *bytes, size_t length);

/* Whether file_write_whole() could succeed now. Changes nothing. */
bool file_can_write(const char *path);

/* mkdir -p. */
bool folder_create(const char *path);

/* $TMPDIR, or /tmp. */
const char *folder_of_temporaries(void);

/* A new private folder there. The caller frees its path. */
char *folder_create_temporary(void);

/* rm -r. Symbolic links are not followed. */
bool folder_remove(const char *path);

#endif
