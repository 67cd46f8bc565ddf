/* Bringing a pack of version 1 up to date. Its sets of features had one word, some of its records
 * were shorter, and it had no dictionaries and no pieces. Script packs are laid out as they were.
 */
#include "core/pack/pack_bytes.h"

#include "core/text/vec.h"

/* A record of version 1 is some sets of features and then some bytes. What follows them today
 * means "none" when it is zero. */
typedef struct old_record {
    pack_section section;
    size_t n_sets, n_bytes, new_size;
} old_record;

enum { OLD_RULE_BYTES = 84, N_OLD_SECTIONS = PACK_NUMERALS + 1 };

static const old_record old_records[] = {{PACK_OPS, 2, 0, sizeof(pack_op)},
                                         {PACK_TABLE_SETS, 0, 16, sizeof(pack_table_set)},
                                         {PACK_HINTS, 0, 20, sizeof(pack_hint)},
                                         {PACK_RULES, 0, OLD_RULE_BYTES, sizeof(pack_rule)}};

/* The description, in its four parts. */
static const old_record old_info[] = {
    {PACK_INFO, 3, 60, offsetof(pack_info, user_rules)},
    {PACK_INFO, 0, OLD_RULE_BYTES, sizeof(pack_rule)},
    {PACK_INFO, 0, OLD_RULE_BYTES, sizeof(pack_rule)},
    {PACK_INFO, 0, 256, sizeof(pack_info) - offsetof(pack_info, class_flags)}};

/* Moves one record from the front of *old, if there is a whole one. */
static bool widen(slice *old, const old_record *record, buf *out)
{
    size_t len = record->n_sets * sizeof(uint64_t) + record->n_bytes;
    if (old->len < len || !buf_reserve(out, record->new_size))
        return false;
    char *new = memset(out->at + out->len, 0, record->new_size);
    for (size_t i = 0; i < record->n_sets; i++)
        memcpy(new + i * sizeof(feature_set), old->at + i * sizeof(uint64_t), sizeof(uint64_t));
    memcpy(new + record->n_sets * sizeof(feature_set), old->at + len - record->n_bytes,
           record->n_bytes);
    out->len += record->new_size;
    *old = (slice){old->at + len, old->len - len};
    return true;
}

/* A set of rules had two words, in which a bit stood for every 128th rule. */
static void widen_rule_sets(slice old, buf *out)
{
    enum { OLD_SET_BYTES = 2 * sizeof(uint64_t) };
    for (size_t pos = 0; pos + OLD_SET_BYTES <= old.len; pos += OLD_SET_BYTES)
        for (size_t i = 0; i < sizeof(pack_rule_set) / OLD_SET_BYTES; i++)
            buf_add(out, old.at + pos, OLD_SET_BYTES);
}

void pack_migrate(const pack_header *old, buf *out)
{
    slice sections[N_OLD_SECTIONS];
    buf widened[N_OLD_SECTIONS] = {0};
    for (size_t i = 0; i < N_OLD_SECTIONS; i++)
        sections[i] = (slice){(const char *)old + old->sections[i].first, old->sections[i].n};
    if (memcmp(old->magic, PACK_MAGIC, sizeof old->magic) == 0) {
        for (const old_record *r = old_info; r < old_info + COUNT_OF(old_info); r++)
            widen(&sections[PACK_INFO], r, &widened[PACK_INFO]);
        sections[PACK_INFO] = buf_slice(&widened[PACK_INFO]);
        widen_rule_sets(sections[PACK_SPOKEN_WORDS], &widened[PACK_SPOKEN_WORDS]);
        sections[PACK_SPOKEN_WORDS] = buf_slice(&widened[PACK_SPOKEN_WORDS]);
        for (const old_record *r = old_records; r < old_records + COUNT_OF(old_records); r++) {
            while (widen(&sections[r->section], r, &widened[r->section]))
                continue;
            sections[r->section] = buf_slice(&widened[r->section]);
        }
    }
    pack_assemble(old->magic, sections, N_OLD_SECTIONS, out);
    for (size_t i = 0; i < N_OLD_SECTIONS; i++) {
        out->failed |= widened[i].failed;
        buf_free(&widened[i]);
    }
}
