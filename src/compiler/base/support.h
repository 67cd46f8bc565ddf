/* What all of the compiler uses. It is a short-lived program: it stops at the first error, and
 * leaves its small allocations to the end of the process. */
#ifndef SAYSO_COMPILER_BASE_SUPPORT_H
#define SAYSO_COMPILER_BASE_SUPPORT_H

#include "core/text/key_set.h"

typedef struct place {
    const char *file;
    int line; /* 0 for the file as a whole */
} place;

void complain(place at, const char *message, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void give_up(void);
_Noreturn void out_of_memory(void);

/* What is being built, for an error that arises inside OpenFst. */
extern place place_in_hand;

#define fail(...) (complain(__VA_ARGS__), give_up())

#define PUSH(v, ...) (VEC_PUSH(v, __VA_ARGS__) ? (void)0 : out_of_memory())

/* Zeroed. */
void *allocate(size_t n, size_t item_size);

char *copy_text(slice text);
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

/* The buffer's text, which it must not go on to change. */
const char *finish_text(buf *text);

static inline bool is_text(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

slice trim(slice text);

/* Cuts the next word off *text, and the spaces after it. The word is empty at the end. */
const char *take_word(const char **text);

/* A key_set with a number and a pointer for each key. Zeroed is empty. */
typedef struct dict {
    key_set keys;
    struct dict_entry {
        void *pointer;
        size_t number;
    } * entries;
    size_t n, cap;
} dict;

/* The key's entry, zeroed if it is new. It moves when another is added. */
struct dict_entry *dict_entry(dict *d, slice key);

/* The key's pointer, or NULL. */
void *dict_get(const dict *d, slice key);

void dict_free(dict *d);

#endif
