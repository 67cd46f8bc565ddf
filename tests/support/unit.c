/* Helpers for the C tests. */
#include "support/unit.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void check_slices(slice actual, slice expected, const char *file, int line)
{
    enum { SHOWN_BYTES = 120 };
    if (slice_equals(actual, expected))
        return;
    size_t same = 0;
    while (same < actual.len && same < expected.len && actual.at[same] == expected.at[same])
        same++;
    size_t from = same > SHOWN_BYTES / 2 ? same - SHOWN_BYTES / 2 : 0;
    print_error("the texts part at byte %zu\n", same);
    const slice both[] = {actual, expected};
    for (size_t i = 0; i < 2; i++) {
        size_t len = both[i].len - from < SHOWN_BYTES ? both[i].len - from : SHOWN_BYTES;
        print_error("%s %.*s\n", i ? "expected:" : "actual:  ", (int)len, both[i].at + from);
    }
    _fail(file, line);
}

/* SplitMix64. */
uint64_t chosen_seed(void)
{
    const char *seed = getenv("SEED");
    return seed ? strtoull(seed, NULL, 10) : 1;
}

size_t random_below(uint64_t *seed, size_t n)
{
    uint64_t z = *seed += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return n ? (size_t)((z ^ z >> 31) % n) : 0;
}

void random_text(uint64_t *seed, const char *const *pieces, size_t n, buf *out)
{
    size_t n_pieces = 0;
    while (pieces[n_pieces])
        n_pieces++;
    for (size_t i = 0; n_pieces && i < n; i++)
        buf_add_string(out, pieces[random_below(seed, n_pieces)]);
}

sayso_options *options_of(const char *name, ...)
{
    sayso_options *options;
    assert_ok(sayso_options_new(&options, NULL));
    va_list args;
    va_start(args, name);
    for (; name; name = va_arg(args, const char *))
        assert_ok(sayso_options_set(options, name, va_arg(args, const char *), NULL));
    va_end(args);
    return options;
}

slice result_slice(const sayso_result *result)
{
    slice text;
    text.at = sayso_result_text(result, &text.len);
    return text;
}

void span_describe(const sayso_span *span, buf *out)
{
    buf_printf(out, "%s %s %zu-%zu %zu-%zu%s\n", span->step, span->rule ? span->rule : "",
               span->in_start, span->in_end, span->out_start, span->out_end,
               span->details ? span->details : "");
}

int scratch_enter(void **state)
{
    const char *parent = getenv("TMPDIR");
    char *path;
    if (asprintf(&path, "%s/sayso-test-XXXXXX", parent ? parent : "/tmp") < 0)
        return -1;
    *state = path;
    return mkdtemp(path) ? chdir(path) : -1;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info, (void)kind, (void)place;
    return remove(path);
}

int scratch_leave(void **state)
{
    int failed = nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return failed;
}

void file_write(const char *path, slice bytes)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes.at, 1, bytes.len, file), bytes.len);
    assert_int_equal(fclose(file), 0);
}

void file_read(const char *path, buf *out)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    char block[4096];
    for (size_t n; (n = fread(block, 1, sizeof block, file)) > 0;)
        buf_add(out, block, n);
    assert_int_equal(fclose(file), 0);
}

void assert_file_holds(const char *path, slice expected)
{
    buf bytes = {0};
    file_read(path, &bytes);
    assert_slice_equal(buf_slice(&bytes), expected);
    buf_free(&bytes);
}
