/* Verifying a script pack from a file, so that the rest of the engine can trust every index. */
#include "core/script/script.h"

static bool fits(const script_pack *p, script_section section, uint64_t first, uint64_t n)
{
    return first + n <= p->counts[section];
}

static bool is_string(const script_pack *p, uint32_t offset)
{
    return offset < p->counts[SCRIPT_STRINGS] && !utf8_is_trail(p->strings[offset]);
}

static bool row_is_sound(const script_pack *p, const script_row *row)
{
    bool ok = row->rule < p->counts[SCRIPT_RULES] && row->n_matched &&
              row->n_matched <= LIMIT_ROW_CHARS &&
              fits(p, SCRIPT_ITEMS, row->items.first, row->items.n);
    for (uint32_t i = 0; ok && i < row->items.n; i++) {
        const script_item *item = &p->items[row->items.first + i];
        ok = item->position <= row->n_matched && is_string(p, item->text) &&
             fits(p, SCRIPT_ENTRIES, item->entries.first, item->entries.n);
    }
    return ok;
}

static bool classes_are_sound(const script_pack *p, const script_machine *m)
{
    bool ok = fits(p, SCRIPT_BLOCKS, m->blocks, SCRIPT_N_BLOCKS) &&
              fits(p, SCRIPT_CLASS_FLAGS, m->class_flags, m->n_classes);
    for (size_t i = 0; ok && i < SCRIPT_N_BLOCKS; i++) {
        const uint16_t *block = &p->blocks[m->blocks + i];
        size_t first = (size_t)*block << PACK_BLOCK_BITS;
        ok = fits(p, SCRIPT_CLASSES, first, 1 << PACK_BLOCK_BITS);
        for (size_t j = 0; ok && (!i || *block != block[-1]) && j < 1 << PACK_BLOCK_BITS; j++)
            ok = p->classes[first + j] < m->n_classes;
    }
    return ok;
}

static bool machine_is_sound(const script_pack *p, const script_machine *m)
{
    uint64_t n_moves = (uint64_t)m->n_states * m->n_classes;
    bool ok = classes_are_sound(p, m) && (m->start & SCRIPT_MOVE_STATE) < m->n_states &&
              fits(p, SCRIPT_MOVES, m->moves, n_moves) &&
              fits(p, SCRIPT_ENDINGS, m->endings, m->n_classes) &&
              fits(p, SCRIPT_ROWS, m->rows.first, m->rows.n) &&
              fits(p, SCRIPT_RULES, m->rules.first, m->rules.n);
    for (size_t i = 0; ok && i < n_moves; i++)
        ok = (p->moves[m->moves + i] & SCRIPT_MOVE_STATE) < m->n_states;
    for (size_t i = 0; ok && i < m->rows.n; i++)
        ok = fits(p, SCRIPT_STATE_SETS, p->rows[m->rows.first + i].states, m->n_states / 8 + 1);
    for (size_t i = 0; ok && i < m->n_classes; i++) {
        pack_range list = p->endings[m->endings + i];
        ok = fits(p, SCRIPT_LISTS, list.first, list.n);
        for (size_t j = 0; ok && j < list.n; j++)
            ok = p->lists[list.first + j] - m->rows.first < m->rows.n;
    }
    return ok;
}

bool script_pack_is_sound(const script_pack *p)
{
    slice strings = {p->strings, p->counts[SCRIPT_STRINGS]};
    bool ok = p->counts[SCRIPT_INFO] == 1 && strings.len && !strings.at[strings.len - 1] &&
              utf8_valid_prefix(strings) == strings.len;
    for (size_t i = 0; ok && i < SCRIPT_N_JOBS; i++)
        ok = !p->info->machines[i].n_classes || machine_is_sound(p, &p->info->machines[i]);
    for (size_t i = 0; ok && i < p->counts[SCRIPT_RULES]; i++)
        ok = is_string(p, p->rules[i].name);
    for (size_t i = 0; ok && i < p->counts[SCRIPT_ROWS]; i++)
        ok = row_is_sound(p, &p->rows[i]);
    for (size_t i = 0; ok && i < p->counts[SCRIPT_ENTRIES]; i++)
        ok = is_string(p, p->entries[i].text);
    return ok;
}
