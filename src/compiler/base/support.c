/* Errors, allocation and hash tables for the compiler. */
#include "compiler/base/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void complain(place at, const char *message, ...)
{
    if (at.line)
        (void)fprintf(stderr, "%s:%d: ", at.file, at.line);
    else
        (void)fprintf(stderr, "%s: ", at.file);
    va_list args;
    va_start(args, message);
    (void)vfprintf(stderr, message, args);
    va_end(args);
    (void)fputc('\n', stderr);
}

void give_up(void)
{
    exit(1);
}

void out_of_memory(void)
{
    fail((place){"sayso-compile", 0}, "out of memory");
}

place place_in_hand = {"sayso-compile", 0};

void *allocate(size_t n, size_t item_size)
{
    void *block = mem_new(n, item_size);
    if (!block)
        out_of_memory();
    return block;
}

char *copy_text(slice text)
{
    char *copy = allocate(text.len + 1, 1);
    return text.len ? memcpy(copy, text.at, text.len) : copy;
}

char *format(const char *pattern, ...)
{
    char *text;
    va_list args;
    va_start(args, pattern);
    int len = vasprintf(&text, pattern, args);
    va_end(args);
    if (len < 0)
        out_of_memory();
    return text;
}

const char *finish_text(buf *text)
{
    if (text->failed)
        out_of_memory();
    return buf_string(text);
}

slice trim(slice text)
{
    slice inner = slice_trim(text);
    /* A space after a backslash stays. */
    inner.len +=
        inner.len && inner.at[inner.len - 1] == '\\' && inner.at + inner.len < text.at + text.len;
    return inner;
}

const char *take_word(const char **text)
{
    *text += strspn(*text, " ");
    slice word = {*text, strcspn(*text, " ")};
    *text += word.len;
    *text += strspn(*text, " ");
    return copy_text(word);
}

struct dict_entry *dict_entry(dict *d, slice key)
{
    struct dict_entry *entry =
        key_map_at(&d->keys, &d->entries, &d->n, &d->cap, sizeof *entry, key);
    if (!entry)
        out_of_memory();
    return entry;
}

void *dict_get(const dict *d, slice key)
{
    const struct dict_entry *entry = key_map_find(&d->keys, d->entries, sizeof *entry, key);
    return entry ? entry->pointer : NULL;
}

void dict_free(dict *d)
{
    key_set_free(&d->keys);
    mem_free(d->entries);
    *d = (dict){0};
}
