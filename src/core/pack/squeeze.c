/* Squeezing packs, and expanding them. */
#include "core/pack/squeeze.h"

#include "core/pack/pack_bytes.h"
#include "core/pack/script_format.h"

enum {
    GROUP = 4,
    MAX_COLUMNS = 32,
    MAX_RUN = 64, /* groups of zeros, which take two bytes */
    MAX_GROWTH = MAX_RUN * GROUP * 4 / 2
};

static const uint8_t code_lens[] = {0, 1, 2, 4};

/* ---- Squeezing ---- */

typedef struct records {
    const char *bytes;
    size_t len, n_columns;
    uint8_t guesses[MAX_COLUMNS];
} records;

static uint32_t number_at(const records *r, size_t i)
{
    uint32_t number = 0;
    if (i * 4 < r->len)
        memcpy(&number, r->bytes + i * 4, r->len - i * 4 < 4 ? r->len - i * 4 : 4);
    return number;
}

static uint32_t stored_number(const records *r, size_t i, squeeze_guess guess)
{
    uint32_t number = number_at(r, i);
    if (guess == SQUEEZE_NOTHING)
        return number;
    if (guess == SQUEEZE_INDEX)
        number -= (uint32_t)(i / r->n_columns);
    else if (i >= r->n_columns)
        number -= number_at(r, i - r->n_columns);
    return number << 1 ^ (0 - (number >> 31));
}

static unsigned code_of(uint32_t number)
{
    return (number > 0) + (number > UINT8_MAX) + (number > UINT16_MAX);
}

/* A guess has to save a fifth. Plain numbers repeat more, which helps whatever compresses them. */
static void choose_guesses(records *r)
{
    for (size_t column = 0; column < r->n_columns; column++) {
        size_t best = SIZE_MAX;
        for (squeeze_guess guess = SQUEEZE_NOTHING; guess < SQUEEZE_N_GUESSES; guess++) {
            size_t cost = 0;
            for (size_t i = column; i * 4 < r->len; i += r->n_columns)
                cost += (size_t)code_lens[code_of(stored_number(r, i, guess))] * (guess ? 5 : 4);
            if (cost < best) {
                best = cost;
                r->guesses[column] = (uint8_t)guess;
            }
        }
    }
}

static void add_groups(const records *r, buf *out)
{
    size_t run_at = 0; /* the count of the run of zeros under way */
    for (size_t first = 0; first * 4 < r->len && !out->failed; first += GROUP) {
        uint8_t group[1 + GROUP * 4] = {0};
        size_t len = 1;
        for (size_t i = first; i < first + GROUP; i++) {
            uint32_t number = stored_number(r, i, r->guesses[i % r->n_columns]);
            group[0] |= (uint8_t)(code_of(number) << (i - first) * 2);
            memcpy(group + len, &number, sizeof number);
            len += code_lens[code_of(number)];
        }
        if (!group[0] && run_at && out->at[run_at] < MAX_RUN - 1) {
            out->at[run_at]++;
            continue;
        }
        run_at = group[0] ? 0 : out->len + 1;
        buf_add(out, group, len + !group[0]);
    }
}

/* Text is left as it is, and so is anything else that would not lose a quarter. */
static void add_section(slice bytes, size_t item_size, buf *out)
{
    bool has_columns = item_size % 4 == 0 && item_size / 4 <= MAX_COLUMNS;
    records r = {bytes.at, bytes.len, has_columns ? item_size / 4 : 1, {0}};
    size_t start = out->len;
    choose_guesses(&r);
    buf_add_byte(out, (char)r.n_columns);
    buf_add(out, r.guesses, r.n_columns);
    add_groups(&r, out);
    if (out->len - start < bytes.len - bytes.len / 4)
        return;
    out->len = start;
    buf_add_byte(out, 0);
    buf_add(out, bytes.at, bytes.len);
}

void squeeze_pack(const pack_header *plain, buf *out)
{
#define X(id, name, type) sizeof(type),
    static const size_t item_sizes[][PACK_MAX_SECTIONS] = {{PACK_SECTIONS(X)},
                                                           {SCRIPT_SECTIONS(X)}};
#undef X
    bool is_script = memcmp(plain->magic, SCRIPT_MAGIC, sizeof plain->magic) == 0;
    buf_add(out, plain, sizeof *plain);
    for (size_t i = 0; i < PACK_MAX_SECTIONS; i++)
        if (plain->sections[i].n)
            add_section(
                (slice){(const char *)plain + plain->sections[i].first, plain->sections[i].n},
                item_sizes[is_script][i] ? item_sizes[is_script][i] : 1, out);
    buf_add(out, (char[SQUEEZE_SLACK_BYTES]){0}, SQUEEZE_SLACK_BYTES);
    if (out->failed)
        return;
    pack_header *header = (pack_header *)out->at;
    header->flags |= PACK_IS_SQUEEZED;
    header->size_bytes = (uint32_t)out->len;
    header->checksum = pack_checksum(header, out->len);
}

/* ---- Expanding ---- */

size_t squeezed_plain_size(slice squeezed)
{
    const pack_header *header = (const pack_header *)squeezed.at;
    uint64_t size = pack_aligned(sizeof *header);
    for (const pack_range *s = header->sections; s < header->sections + PACK_MAX_SECTIONS; s++) {
        if (s->n ? s->first != size : s->first > size)
            return 0;
        size += pack_aligned(s->n);
    }
    bool fits = squeezed.len >= sizeof *header + SQUEEZE_SLACK_BYTES && size <= UINT32_MAX &&
                size <= (uint64_t)squeezed.len * MAX_GROWTH;
    return fits ? (size_t)size : 0;
}

static inline const uint8_t *take_number(const uint8_t *at, unsigned code, uint32_t *number)
{
    static const uint32_t masks[] = {0, UINT8_MAX, UINT16_MAX, UINT32_MAX};
    uint32_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    *number = bytes & masks[code];
    return at + code_lens[code];
}

/* These return where they stopped reading, or NULL. There is slack after `end`. */
static const uint8_t *take_groups(const uint8_t *at, const uint8_t *end, uint32_t *out, size_t n)
{
    for (const uint32_t *stop = out + n; out < stop;) {
        if (at >= end)
            return NULL;
        unsigned codes = *at++;
        if (!codes) {
            size_t n_zeros = ((size_t)*at++ + 1) * GROUP;
            if (n_zeros > (size_t)(stop - out))
                return NULL;
            memset(out, 0, n_zeros * sizeof *out);
            out += n_zeros;
            continue;
        }
        at = take_number(at, codes & 3, out);
        at = take_number(at, codes >> 2 & 3, out + 1);
        at = take_number(at, codes >> 4 & 3, out + 2);
        at = take_number(at, codes >> 6, out + 3);
        out += GROUP;
    }
    return at <= end ? at : NULL;
}

static void add_guesses(uint32_t *numbers, size_t n, size_t column, size_t n_columns,
                        squeeze_guess guess)
{
    uint32_t last = 0;
    for (size_t i = column; i < n; i += n_columns) {
        numbers[i] = last + (numbers[i] >> 1 ^ (0 - (numbers[i] & 1)));
        last = guess == SQUEEZE_PREVIOUS ? numbers[i] : last + 1;
    }
}

static const uint8_t *take_section(const uint8_t *at, const uint8_t *end, void *out, size_t len)
{
    size_t n_columns = *at++;
    size_t n = (size_t)pack_aligned(len) / 4;
    if (at > end || (n_columns ? n_columns : len) > (size_t)(end - at))
        return NULL;
    if (!n_columns) {
        memmove(out, at, len);
        memset((char *)out + len, 0, n * 4 - len);
        return at + len;
    }
    uint8_t guesses[UINT8_MAX];
    memcpy(guesses, at, n_columns);
    at = take_groups(at + n_columns, end, out, n);
    for (size_t column = 0; at && column < n_columns; column++) {
        if (guesses[column] >= SQUEEZE_N_GUESSES)
            return NULL;
        if (guesses[column] != SQUEEZE_NOTHING)
            add_guesses(out, n, column, n_columns, guesses[column]);
    }
    return at;
}

bool squeezed_expand(slice squeezed, void *plain)
{
    const uint8_t *at = (const uint8_t *)squeezed.at + sizeof(pack_header);
    const uint8_t *end = (const uint8_t *)squeezed.at + squeezed.len - SQUEEZE_SLACK_BYTES;
    pack_header *header = memset(plain, 0, pack_aligned(sizeof *header));
    memcpy(header, squeezed.at, sizeof *header);
    header->size_bytes = (uint32_t)squeezed_plain_size(squeezed);
    header->flags &= ~(uint32_t)PACK_IS_SQUEEZED;
    for (const pack_range *s = header->sections; at && s < header->sections + PACK_MAX_SECTIONS;
         s++)
        if (s->n)
            at = take_section(at, end, (char *)plain + s->first, s->n);
    return at == end;
}
