/* Changing a case one part at a time, so that it stays a case and mostly stays UTF-8. */
#include <stdlib.h>

#include "core/text/utf8.h"
#include "core/text/vec.h"
#include "fuzz/fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

#define ONE_OF(m, ...)                                                                             \
    ((const char *const[]){__VA_ARGS__})[below(m, COUNT_OF(((const char *const[]){__VA_ARGS__})))]

enum { ROOM_BYTES = 256 };

/* `with` takes the place of `old`, which lies in the case. */
typedef struct mutation {
    uint64_t seed;
    fuzz_case c;
    slice old;
    buf with;
} mutation;

static size_t below(mutation *m, size_t n)
{
    return draw_below(&m->seed, n);
}

static size_t boundary(mutation *m, slice text)
{
    size_t pos = below(m, text.len + 1);
    while (pos < text.len && utf8_is_trail(text.at[pos]))
        pos++;
    return pos;
}

static slice some_of(mutation *m, slice text, size_t most)
{
    size_t start = boundary(m, text);
    slice rest = {text.at + start, text.len - start};
    size_t len = boundary(m, (slice){rest.at, rest.len < most ? rest.len : most});
    while (len < rest.len && utf8_is_trail(rest.at[len]))
        len++;
    return (slice){rest.at, len};
}

/* With its line break. */
static slice some_line(mutation *m, slice text)
{
    size_t start = below(m, text.len);
    size_t end = start;
    while (start && text.at[start - 1] != '\n')
        start--;
    while (end < text.len && text.at[end++] != '\n')
        ;
    return (slice){text.at + start, end - start};
}

static void add_mutated(mutation *m, slice text, bool keeps_valid)
{
    size_t room = text.len + ROOM_BYTES;
    char *bytes = malloc(room);
    memcpy(bytes, text.at, text.len);
    slice rest = {bytes, LLVMFuzzerMutate((uint8_t *)bytes, text.len, room)};
    while (rest.len) {
        size_t n = keeps_valid ? utf8_valid_prefix(rest) : rest.len;
        buf_add(&m->with, rest.at, n);
        n += n < rest.len;
        rest = (slice){rest.at + n, rest.len - n};
    }
    free(bytes);
}

/* A character near one of the text's, and so in its script; or one that is often mishandled. */
static void add_character(mutation *m, slice text)
{
    static const int32_t blocks[] = {0,      0x80,   0x300,  0x340,   0x640,   0x1100, 0x1160,
                                     0x2000, 0x2040, 0x20A0, 0x2150,  0x3000,  0xFB00, 0xFE00,
                                     0xFEC0, 0xFF00, 0xFFC0, 0x1F1C0, 0x1F600, 0xE0040};
    int32_t c = blocks[below(m, COUNT_OF(blocks))] + (int32_t)below(m, 64);
    size_t pos = boundary(m, text);
    if (!below(m, 8))
        c = (int32_t)below(m, 0x20000);
    else if (below(m, 2) && utf8_valid_prefix((slice){text.at + pos, text.len - pos}))
        c = (utf8_next(text.at, &pos) & ~0x7F) + (int32_t)below(m, 0x80);
    buf_add_char(&m->with, c >= 0xD800 && c < 0xE000 ? 0xFFFD : c);
}

static const char *some_number(mutation *m)
{
    return ONE_OF(m, "0", "1", "2", "3", "7", "20", "64", "100", "255", "256", "1000", "65536",
                  "2147483647", "2147483648", "4294967296", "18446744073709551615",
                  "99999999999999999999999999999999999999999", "-1", "0.5", "1e308", "1e-320",
                  "nan", "inf", "50%", "007");
}

static void change_text(mutation *m, slice text)
{
    size_t way = below(m, 16);
    m->old = some_of(m, text, way % 2 ? 0 : 3);
    if (way < 3) {
        add_character(m, text);
    } else if (way == 3) {
        slice piece = some_of(m, text, 12);
        for (size_t n = 1 + below(m, (size_t)1 << below(m, 10)); n; n--)
            buf_add(&m->with, piece.at, piece.len);
    } else if (way == 4) {
        buf_add_string(&m->with, some_number(m));
    } else if (way == 5) {
        slice line = some_line(m, text);
        m->old = some_line(m, text);
        buf_add(&m->with, line.at, below(m, 2) ? line.len : 0);
        m->old.len = m->with.len ? 0 : m->old.len;
    } else {
        m->old = way < 11 ? text : some_line(m, text);
        add_mutated(m, m->old, is_utf8(text) && below(m, 32));
    }
}

/* See apply() in damage.c. */
static void change_edits(mutation *m, slice edits)
{
    m->old = some_line(m, edits);
    if (m->old.len && !below(m, 4)) {
        if (below(m, 2))
            add_mutated(m, m->old, true);
        return;
    }
    m->old.len = below(m, 2) ? m->old.len : 0;
    size_t width = (size_t[]){1, 2, 4, 4}[below(m, 4)];
    size_t region = below(m, 1000);
    size_t offset = below(m, (size_t)16 << below(m, 16));
    size_t count = below(m, 2) ? 1 : (size_t)1 << below(m, 14);
    size_t stride = below(m, 2) ? width : 4 * (1 + below(m, 24));
    buf_printf(&m->with, "%zu %zu %zu %zu %zu ", region, offset, width, count, stride);
    if (below(m, 2)) /* the last five are the floats NaN, infinity, the largest, -1 and 1 */
        buf_printf(&m->with, "%s\n",
                   ONE_OF(m, "=0", "=0", "=1", "=-1", "+1", "+-1", "+16", "+-16", "=31", "=32",
                          "=128", "=255", "=32768", "=2143289344", "=2139095040", "=2139095039",
                          "=3212836864", "=1065353216"));
    else
        buf_printf(&m->with, "%c%zu\n", below(m, 2) ? '<' : '=', below(m, 1 << below(m, 12)));
}

static bool is_used(const fuzz_case *c, const sayso_option_info *info)
{
    const char *steps = case_value(c, "steps") ? case_value(c, "steps") : "";
    slice rest = slice_of(info->used_by);
    bool reads_files = strcmp(c->command, "job") == 0 || strcmp(c->command, "corpus") == 0;
    for (slice user; slice_split(&rest, ' ', &user);)
        if (memmem(steps, strlen(steps), user.at, user.len) ||
            (*user.at == '*' && (reads_files || strcmp(info->name, "invalid") == 0)) ||
            strncmp(user.at, c->command, strlen(c->command)) == 0)
            return true;
    return false;
}

static void add_option(mutation *m)
{
    size_t n = 0;
    while (sayso_option_at(n))
        n++;
    const sayso_option_info *info;
    do
        info = sayso_option_at(below(m, n));
    while (!is_used(&m->c, info) || strcmp(info->name, "steps") == 0 ||
           (info->argument && strstr(info->argument, "FILE")));
    buf_printf(&m->with, " %s=", info->name);
    slice choices = slice_of(info->argument ? info->argument : "true|true|false");
    if (!strchr(choices.at, '|')) {
        buf_add_string(&m->with, some_number(m));
        return;
    }
    slice choice;
    while (slice_split(&choices, '|', &choice) && choices.at && below(m, 2))
        ;
    buf_add(&m->with, choice.at, choice.len);
}

/* A setting in the case's own bytes, with the space before it. */
static slice setting_at(const fuzz_case *c, size_t i)
{
    return (slice){c->bytes.at + (c->settings[i].name - c->head) - 1,
                   strlen(c->settings[i].name) + strlen(c->settings[i].value) + 2};
}

static void change_settings(mutation *m)
{
    const fuzz_case *c = &m->c;
    size_t way = below(m, 8);
    m->old = (slice){c->parts[0].body.at - 1, 0};
    if (way < 2 || !c->n_settings) {
        add_option(m);
    } else if (way == 2) {
        buf_printf(&m->with, " refuse=%zu", below(m, 100000));
    } else {
        size_t i = below(m, c->n_settings);
        m->old = setting_at(c, i);
        size_t len = strlen(c->settings[i].value);
        if (way > 3)
            change_text(m, (slice){m->old.at + m->old.len - len, len});
    }
}

static size_t finish(mutation *m, uint8_t *out, size_t max_size)
{
    slice all = m->c.bytes;
    size_t n_before = (size_t)(m->old.at - all.at);
    size_t n_after = all.len - n_before - m->old.len;
    size_t len = n_before + m->with.len + n_after;
    if (len <= max_size) {
        memmove(out + len - n_after, m->old.at + m->old.len, n_after);
        memmove(out, all.at, n_before);
        memcpy(out + n_before, buf_slice(&m->with).at, m->with.len);
    }
    buf_free(&m->with);
    return len <= max_size ? len : 0;
}

/* The text gets a turn in four if there are files, and none if the command does not read it. */
static const case_part *some_part(mutation *m)
{
    const fuzz_case *c = &m->c;
    if (c->n_parts == 1 || (c->parts[0].body.len && !below(m, 4)))
        return c->parts;
    return &c->parts[1 + below(m, c->n_parts - 1)];
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    mutation m = {.seed = seed};
    if (!case_parse(&m.c, (slice){(const char *)data, size}))
        return 0;
    const case_part *part = some_part(&m);
    if (getenv("SAYSO_FUZZ_SETTINGS") || !below(&m, 24))
        change_settings(&m);
    else if (is_stored(part->name))
        change_edits(&m, part->body);
    else
        change_text(&m, part->body);
    return finish(&m, data, max_size);
}

/* Brings in one of another case's settings, or some of its text. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other_data,
                                 size_t other_size, uint8_t *out, size_t max_size, unsigned seed)
{
    mutation m = {.seed = seed};
    fuzz_case other;
    if (!case_parse(&m.c, (slice){(const char *)data, size}) ||
        !case_parse(&other, (slice){(const char *)other_data, other_size}))
        return 0;
    const case_part *part = some_part(&m);
    slice from = other.parts[(size_t)(part - m.c.parts) % other.n_parts].body;
    slice taken;
    if (other.n_settings && (getenv("SAYSO_FUZZ_SETTINGS") || !below(&m, 16))) {
        m.old = (slice){m.c.parts[0].body.at - 1, 0};
        taken = setting_at(&other, below(&m, other.n_settings));
    } else if (is_stored(part->name) || !below(&m, 3)) {
        m.old = (slice){some_line(&m, part->body).at, 0};
        taken = some_line(&m, from);
    } else {
        m.old = some_of(&m, part->body, below(&m, 2) ? 0 : 16);
        taken = some_of(&m, from, 40);
    }
    buf_add(&m.with, taken.at, taken.len);
    return finish(&m, out, max_size);
}
