/* cmocka, and the helpers that every C test may want. */
#ifndef SAYSO_TESTS_UNIT_H
#define SAYSO_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/text/buf.h"
#include "core/text/vec.h"
#include "sayso.h"

/* A string literal, with any NUL bytes in it. */
#define BYTES(literal) ((slice){(literal), sizeof(literal) - 1})

#define assert_ok(call) assert_int_equal((call), SAYSO_OK)

/* A failure shows the place where the two part. */
#define assert_slice_equal(actual, expected) check_slices((actual), (expected), __FILE__, __LINE__)
void check_slices(slice actual, slice expected, const char *file, int line);

/* 1, or the value of the variable SEED. */
uint64_t chosen_seed(void);

/* A number below n, from a sequence that is the same on every system. */
size_t random_below(uint64_t *seed, size_t n);

/* Adds n pieces, each chosen at random from a list that ends in NULL. */
void random_text(uint64_t *seed, const char *const *pieces, size_t n, buf *out);

/* Options from names and values in turn, up to a NULL. */
sayso_options *options_of(const char *name, ...);

slice result_slice(const sayso_result *result);

/* Adds a line with the span's step, rule, offsets and details. */
void span_describe(const sayso_span *span, buf *out);

/* A group's setup and teardown: its tests run in a new, empty folder. */
int scratch_enter(void **state);
int scratch_leave(void **state);

void file_write(const char *path, slice bytes);
void file_read(const char *path, buf *out);
void assert_file_holds(const char *path, slice expected);

#endif
