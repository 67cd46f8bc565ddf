/* Pairing rows by a key: finding the fields that two files share and that tell their rows apart. */
#include <stdio.h>

#include "core/text/error.h"
#include "core/text/key_set.h"
#include "toolkit/formats/nist.h"
#include "toolkit/formats/transcript/transcript.h"

enum { REF, HYP };
enum { MAX_LINKS = 2 * (TRANSCRIPT_MAX_FIELDS + 1) };

/* How much two fields' agreeing says about their rows, from the most. */
typedef enum link_class {
    LINK_ID,
    LINK_CODE,    /* of another name, but with values like ids */
    LINK_COUNTER, /* an id that only counts the rows, on both sides */
    LINK_PLACE,
    LINK_OTHER
} link_class;

/* A field of each side. 0 is the rows' id, and the others count transcript.fields from 1. */
typedef struct link {
    size_t fields[2];
    link_class class;
    bool is_loose; /* "clips/007.wav" is "7" */
} link;

typedef struct key {
    link parts[MAX_LINKS];
    size_t n;
} key;

typedef struct pairer {
    const transcript *sides[2];
    key links; /* those whose values agree */
    buf text;

    /* What try_key() found. Where keys do not repeat, they are numbered as their rows are. */
    key_set keys[2];
    size_t n_shared;
    size_t repeat[2],
        original[2]; /* the first row with the key of an earlier one, or 0; and that */
    bool failed;
} pairer;

static slice name_of(const transcript *t, size_t field)
{
    if (field)
        return transcript_text(t, t->fields.at[field - 1]);
    return t->id_name.len ? transcript_text(t, t->id_name) : slice_of("id");
}

static slice value_of(const transcript *t, size_t row, size_t field)
{
    return transcript_text(t, field ? t->values.at[row * t->fields.n + field - 1]
                                    : t->rows.at[row].id);
}

static size_t first_field(const transcript *t)
{
    return t->kind == TRANSCRIPT_LINES;
}

/* ---- Keys ---- */

static slice loosened(slice value)
{
    value.len -= value.len > 1 && value.at[value.len - 1] == ':';
    for (size_t pos = value.len; pos-- > 0;)
        if (value.at[pos] == '/' || value.at[pos] == '\\') {
            value = (slice){value.at + pos + 1, value.len - pos - 1};
            break;
        }
    if (cell_kind_of(value) == CELL_FILE)
        value.len = (size_t)((const char *)memrchr(value.at, '.', value.len) - value.at);
    size_t n_digits = slice_count_digits(value);
    if (n_digits &&
        slice_equals((slice){value.at + n_digits, value.len - n_digits}, slice_of(".0")))
        value.len = n_digits;
    for (; n_digits == value.len && value.len > 1 && *value.at == '0'; n_digits--)
        value = (slice){value.at + 1, value.len - 1};
    return value;
}

static void add_key(pairer *p, const key *k, int side, size_t row)
{
    bool ignores_case = p->sides[REF]->has_choices || p->sides[HYP]->has_choices;
    for (const link *l = k->parts; l < k->parts + k->n; l++) {
        slice value = value_of(p->sides[side], row, l->fields[side]);
        double seconds;
        value = l->is_loose ? loosened(value) : value;
        buf_add(&p->text, "\n", l > k->parts);
        if (l->class == LINK_PLACE && nist_read_seconds(value, &seconds)) {
            buf_printf(&p->text, "%.0f", seconds * 1000);
            continue;
        }
        size_t pos = p->text.len;
        buf_add(&p->text, value.at, value.len);
        for (char *at = p->text.at; ignores_case && pos < p->text.len; pos++)
            at[pos] = (char)(at[pos] >= 'A' && at[pos] <= 'Z' ? at[pos] | 0x20 : at[pos]);
    }
}

/* True if the key tells all the rows of each side apart. */
static bool try_key(pairer *p, const key *k)
{
    for (int side = REF; side <= HYP; side++) {
        key_set *keys = &p->keys[side];
        key_set_clear(keys);
        p->repeat[side] = 0;
        for (size_t row = 0; row < p->sides[side]->rows.n; row++) {
            p->text.len = 0;
            add_key(p, k, side, row);
            size_t number = key_set_add(keys, buf_slice(&p->text).at, p->text.len);
            if (number != row && !p->repeat[side]) {
                p->repeat[side] = row;
                p->original[side] = number;
            }
        }
        p->failed |= keys->failed || p->text.failed;
    }
    p->n_shared = 0;
    for (uint32_t i = 0, place; !p->failed && i < key_set_size(&p->keys[HYP]); i++)
        p->n_shared += key_set_find(&p->keys[REF], key_set_at(&p->keys[HYP], i), &place);
    return !p->repeat[REF] && !p->repeat[HYP];
}

static bool are_in_step(pairer *p, const key *k)
{
    bool are_alike = p->sides[REF]->rows.n == p->sides[HYP]->rows.n;
    for (size_t row = 0; are_alike && row < p->sides[REF]->rows.n; row++) {
        p->text.len = 0;
        add_key(p, k, REF, row);
        size_t len = p->text.len;
        add_key(p, k, HYP, row);
        slice both = buf_slice(&p->text);
        are_alike = slice_equals((slice){both.at, len}, (slice){both.at + len, both.len - len});
    }
    return are_alike;
}

/* ---- Links ---- */

static bool counts_rows(const transcript *t, size_t field)
{
    size_t first = t->rows.n && slice_equals(value_of(t, 0, field), slice_of("1"));
    for (size_t row = 0; row < t->rows.n; row++) {
        char number[24];
        (void)snprintf(number, sizeof number, "%zu", first + row);
        if (!slice_equals(value_of(t, row, field), slice_of(number)))
            return false;
    }
    return true;
}

static bool is_id(const transcript *t, size_t field)
{
    return !field || name_rank(NAME_ID, name_of(t, field));
}

/* Keeps a link if its values agree: any of them for ids, most for other text, and all of one side's
 * for numbers, which agree by chance more easily. */
static bool consider(pairer *p, link l)
{
    const transcript *ref = p->sides[REF];
    const transcript *hyp = p->sides[HYP];
    bool are_ids = is_id(ref, l.fields[REF]) && is_id(hyp, l.fields[HYP]);
    bool count = counts_rows(ref, l.fields[REF]) && counts_rows(hyp, l.fields[HYP]);
    cell_kind kind = cell_kind_of(value_of(ref, 0, l.fields[REF]));
    if (are_ids)
        l.class = count ? LINK_COUNTER : LINK_ID;
    else if (name_rank(NAME_PLACE, name_of(ref, l.fields[REF])))
        l.class = LINK_PLACE;
    else if (count)
        return false;
    else
        l.class = (kind == CELL_CODE || kind == CELL_FILE) &&
                          !name_rank(NAME_LABEL, name_of(ref, l.fields[REF]))
                      ? LINK_CODE
                      : LINK_OTHER;
    try_key(p, &(key){{l}, 1});
    size_t n_keys[] = {key_set_size(&p->keys[REF]), key_set_size(&p->keys[HYP])};
    size_t fewest = n_keys[REF] < n_keys[HYP] ? n_keys[REF] : n_keys[HYP];
    size_t n_needed = are_ids                                        ? 1
                      : kind == CELL_NUMBER && l.class != LINK_PLACE ? fewest
                                                                     : fewest / 2 + 1;
    if (p->n_shared < n_needed || p->links.n == MAX_LINKS)
        return false;
    size_t place = p->links.n++;
    for (; place && p->links.parts[place - 1].class > l.class; place--)
        p->links.parts[place] = p->links.parts[place - 1];
    p->links.parts[place] = l;
    return l.class <= LINK_CODE;
}

/* Fields of one name come first. Failing those, an id may be any field of the other side. */
static void find_links(pairer *p)
{
    const transcript *ref = p->sides[REF];
    const transcript *hyp = p->sides[HYP];
    bool has_id = false;
    for (int pass = 0; pass < 3 && !has_id; pass++) {
        for (size_t i = first_field(ref); i <= ref->fields.n; i++) {
            for (size_t j = first_field(hyp); j <= hyp->fields.n; j++) {
                bool is_same = names_match(name_of(ref, i), name_of(hyp, j));
                bool is_tried = !pass       ? is_same
                                : pass == 1 ? !is_same && (!i || !j)
                                            : is_id(ref, i) && is_id(hyp, j);
                has_id |= is_tried && consider(p, (link){{i, j}, .is_loose = pass == 2});
            }
        }
    }
}

/* Adds links of some classes to a key, until it tells the rows apart. */
static bool grow(pairer *p, key *k, unsigned classes)
{
    for (const link *l = p->links.parts; l < p->links.parts + p->links.n; l++) {
        if (!(classes >> l->class & 1) ||
            (k->n && !memcmp(l->fields, k->parts->fields, sizeof l->fields)))
            continue;
        k->parts[k->n++] = *l;
        if (try_key(p, k))
            return true;
    }
    return false;
}

static bool choose_key(pairer *p, key *k)
{
    const link *links = p->links.parts;
    /* One recording may be there at several offsets. */
    *k = (key){{*links}, 1};
    if (p->links.n && links->class == LINK_ID && (try_key(p, k) || grow(p, k, 1 << LINK_PLACE)))
        return true;
    for (size_t i = 0; i < p->links.n; i++) {
        *k = (key){{links[i]}, 1};
        if (links[i].class != LINK_PLACE && try_key(p, k))
            return true;
    }
    k->n = 0;
    return grow(p, k, ~0U);
}

static sayso_status read_key(pairer *p, const char *names, key *k, sayso_error *error)
{
    k->n = 0;
    for (slice rest = slice_of(names), name; k->n < MAX_LINKS && slice_split(&rest, ',', &name);) {
        link *l = &k->parts[k->n++];
        *l = (link){.class = name_rank(NAME_PLACE, name) ? LINK_PLACE : LINK_ID};
        for (int side = REF; side <= HYP; side++) {
            const transcript *t = p->sides[side];
            size_t *field = &l->fields[side];
            for (*field = first_field(t);
                 *field <= t->fields.n && !names_match(name_of(t, *field), name);)
                ++*field;
            if (*field > t->fields.n)
                return error_set(error, SAYSO_ERROR_USAGE, "%s has no field \"%.*s\" to pair by",
                                 t->name.at, (int)name.len, name.at);
        }
    }
    return SAYSO_OK;
}

/* ---- Pairing ---- */

static sayso_status refuse_repeat(pairer *p, const key *k, sayso_error *error)
{
    int side = p->repeat[REF] ? REF : HYP;
    const transcript *t = p->sides[side];
    slice name = name_of(t, k->parts->fields[side]);
    slice id = value_of(t, p->repeat[side], k->parts->fields[side]);
    if (t->is_folder)
        return error_set(error, SAYSO_ERROR_FORMAT, "%s: two files are named \"%.*s\"", t->name.at,
                         (int)id.len, id.at);
    return error_set(error, SAYSO_ERROR_FORMAT,
                     "%s:%zu: the %.*s \"%.*s\" is on line %zu too; give --pair-by the fields that "
                     "tell the rows apart, or `position`",
                     t->name.at, t->rows.at[p->repeat[side]].line, (int)name.len, name.at,
                     (int)id.len, id.at, t->rows.at[p->original[side]].line);
}

static sayso_status refuse_strangers(const pairer *p, size_t field, sayso_error *error)
{
    slice id = value_of(p->sides[HYP], 0, field);
    return error_set(error, SAYSO_ERROR_FORMAT,
                     "%s has none of the ids of %s, such as \"%.*s\"; if the rows are in one "
                     "order, use --pair-by position, and if the lines have no ids, --format text",
                     p->sides[REF]->name.at, p->sides[HYP]->name.at, (int)id.len, id.at);
}

/* Leaves the key empty if the rows go by position, and else tried. */
static sayso_status find_key(pairer *p, const char *given, key *k, sayso_error *error)
{
    const transcript *ref = p->sides[REF];
    const transcript *hyp = p->sides[HYP];
    if (given) {
        sayso_status status = read_key(p, given, k, error);
        if (status != SAYSO_OK || !try_key(p, k))
            return status != SAYSO_OK ? status : refuse_repeat(p, k, error);
        return p->n_shared ? SAYSO_OK : refuse_strangers(p, k->parts->fields[HYP], error);
    }
    find_links(p);
    bool has_id = false;
    for (size_t i = 0; i < p->links.n; i++)
        has_id |= p->links.parts[i].class <= LINK_COUNTER;
    if (!has_id && !first_field(ref) && !first_field(hyp))
        return refuse_strangers(p, 0, error);
    if (choose_key(p, k) && p->n_shared)
        return SAYSO_OK;
    *k = (key){{*p->links.parts}, 1};
    /* A table may name a recording in several rows. A list of utterances repeats none. */
    bool is_refused = p->links.n && k->parts->class == LINK_ID &&
                      !(ref->id_name.len && hyp->id_name.len && are_in_step(p, k));
    if (is_refused && !try_key(p, k))
        return refuse_repeat(p, k, error);
    k->n = 0;
    return SAYSO_OK;
}

static void describe(const pairer *p, const key *k, transcript *hyp)
{
    size_t len = 0;
    for (size_t i = 0; i < k->n && len < sizeof hyp->paired_by; i++) {
        slice name = name_of(p->sides[REF], k->parts[i].fields[REF]);
        len += (size_t)snprintf(hyp->paired_by + len, sizeof hyp->paired_by - len, "%s%.*s",
                                i ? "," : "", (int)name.len, name.at);
    }
    for (char *at = hyp->paired_by; *at; at++)
        *at = (char)((unsigned char)*at < ' ' ? ' ' : *at);
}

sayso_status transcript_pair_by_key(const transcript *ref, transcript *hyp, const char *given,
                                    transcript_row *rows, bool *is_paired, sayso_error *error)
{
    pairer p = {.sides = {ref, hyp}};
    key k = {0};
    sayso_status status = find_key(&p, given, &k, error);
    if (p.failed || p.text.failed)
        status = error_memory(error);
    *is_paired = status == SAYSO_OK && k.n;
    for (uint32_t i = 0, place; *is_paired && i < hyp->rows.n; i++) {
        size_t field = k.parts->fields[HYP];
        if (key_set_find(&p.keys[REF], key_set_at(&p.keys[HYP], i), &place))
            rows[place] = hyp->rows.at[i];
        else if (!hyp->n_extra++)
            hyp->first_extra =
                field ? hyp->values.at[i * hyp->fields.n + field - 1] : hyp->rows.at[i].id;
    }
    if (*is_paired)
        describe(&p, &k, hyp);
    key_set_free(&p.keys[REF]);
    key_set_free(&p.keys[HYP]);
    buf_free(&p.text);
    return status;
}
