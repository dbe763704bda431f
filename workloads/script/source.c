/* The arena and the refusals of a script's source. */
#include "workloads/script/source.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { CHUNK_BYTES = 32 * 1024, FIRST_CAPACITY = 4 };

typedef struct sc_chunk {
    struct sc_chunk *previous;
    size_t used;
    size_t size;
    alignas(max_align_t) char bytes[];
} sc_chunk;

void sc_add_error_line(sc_source *source, uint32_t line, const char *format, ...) {
    char text[1024];
    int used = line ? snprintf(text, sizeof text, "%.700s:%u: ", source->name, line)
                    : snprintf(text, sizeof text, "%.700s: ", source->name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, sizeof text - (size_t)used, format, arguments);
    va_end(arguments);
    for (char *byte = text; *byte; byte++)
        if ((unsigned char)*byte < ' ')
            *byte = ' ';
    size_t length = strlen(source->error->text);
    if (length + strlen(text) + 1 < sizeof source->error->text)
        stpcpy(stpcpy(source->error->text + length, length ? "\n" : ""), text);
}

void sc_refuse(sc_source *source, uint32_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(source->refusal_reason, sizeof source->refusal_reason, format, arguments);
    va_end(arguments);
    source->refusal_line = line;
    source->error->text[0] = '\0';
    sc_add_error_line(source, line, "%s", source->refusal_reason);
    longjmp(source->refusal, 1);
}

void *sc_allocate(sc_source *source, size_t count, size_t size) {
    size_t bytes = (count * size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    sc_chunk *chunk = source->chunks;
    if (!chunk || chunk->size - chunk->used < bytes) {
        size_t chunk_size = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        chunk = calloc(1, sizeof *chunk + chunk_size);
        if (!chunk)
            sc_refuse(source, 0, "not enough memory to compile the script");
        chunk->previous = source->chunks;
        chunk->size = chunk_size;
        source->chunks = chunk;
    }
    chunk->used += bytes;
    return chunk->bytes + chunk->used - bytes;
}

sc_text sc_copy_text(sc_source *source, const char *bytes, size_t length) {
    char *copy = sc_allocate(source, length + 1, 1);
    if (length)
        memcpy(copy, bytes, length);
    return (sc_text){copy, length};
}

sc_text sc_print_text(sc_source *source, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *bytes = sc_allocate(source, length + 1, 1);
    va_start(arguments, format);
    vsnprintf(bytes, length + 1, format, arguments);
    va_end(arguments);
    return (sc_text){bytes, length};
}

void sc_free_arena(sc_source *source) {
    while (source->chunks) {
        sc_chunk *chunk = source->chunks;
        source->chunks = chunk->previous;
        free(chunk);
    }
}

/* A block larger than CHUNK_BYTES is alone in its chunk. */
static void free_large_block(sc_source *source, const void *block) {
    sc_chunk **link = &source->chunks;
    while ((*link)->bytes != block)
        link = &(*link)->previous;
    sc_chunk *chunk = *link;
    *link = chunk->previous;
    free(chunk);
}

void *sc_grow(sc_source *source, void *items, size_t count, size_t size) {
    if (count == 0)
        return sc_allocate(source, FIRST_CAPACITY, size);
    if (count < FIRST_CAPACITY || (count & (count - 1)) != 0)
        return items;
    void *moved = memcpy(sc_allocate(source, 2 * count, size), items, count * size);
    if (count * size > CHUNK_BYTES)
        free_large_block(source, items);
    return moved;
}

bool sc_is_one_of(const char *word, const char *words) {
    size_t length = strlen(word);
    while (*words) {
        size_t span = strcspn(words, " ");
        if (span == length && strncasecmp(word, words, length) == 0)
            return true;
        words += span + (words[span] == ' ');
    }
    return false;
}
