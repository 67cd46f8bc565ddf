/* The parts of a grapheme. */
#include "core/script/parts.h"

#include "core/script/quotation.h"
#include "core/text/json.h"

/* A character goes to the first match that ends, though several rules may describe that match. */
static bool take(parts *p, const script *s, const script_row *row, size_t n_read)
{
    if (!s->is_on[row->rule] || (size_t)row->n_matched + row->n_ahead > n_read ||
        quotations_use_rule(s, row->rule))
        return true;
    size_t end = n_read - row->n_ahead;
    size_t start = end - row->n_matched;
    for (size_t i = start; i < end; i++)
        if (p->taken_at.at[i] &&
            (row->n_matched > 1 || p->taken_at.at[i] != end || (i && p->taken_at.at[i - 1] == end)))
            return true;
    part found = {row->rule, p->texts.len, 0};
    if (!script_write_row(s, row, p->chars.at + start, &p->texts))
        return true;
    for (size_t i = start; i < end; i++) {
        p->taken_at.at[i] = end;
        if (row->only_reports)
            buf_add_char(&p->texts, p->chars.at[i]);
    }
    found.end = p->texts.len;
    return VEC_PUSH(p->found, found);
}

static bool find(parts *p, const script *s, slice grapheme)
{
    p->chars.n = p->taken_at.n = p->found.n = 0;
    buf_clear(&p->texts);
    unsigned move = s->machine->start;
    bool has_ended = false;
    for (size_t pos = 0; !has_ended;) {
        has_ended = pos == grapheme.len;
        int32_t c = has_ended ? '\n' : utf8_next(grapheme.at, &pos);
        if (!VEC_PUSH(p->chars, c) || !VEC_PUSH(p->taken_at, 0))
            return false;
        unsigned class = script_class(s, c);
        pack_range rows = script_endings(s, class);
        for (uint32_t i = 0; i < rows.n; i++) {
            const script_row *row = script_listed_row(s, rows, i);
            if (script_row_has_state(s, row, move) && !take(p, s, row, p->chars.n))
                return false;
        }
        move = script_move(s, move, class);
    }
    p->chars.n--;
    return !p->texts.failed;
}

static void add_member(parts *p, const script *s, uint32_t rule, json_writer *j)
{
    unsigned flags = s->pack.rules[rule].flags;
    bool is_list = flags & SCRIPT_RULE_LIST;
    bool is_shown = flags & SCRIPT_RULE_ALWAYS;
    VEC_EACH (each, p->found)
        is_shown |= each->rule == rule && (is_list || each->end > each->start);
    if (!is_shown)
        return;
    p->joined.len = 0;
    for (const char *c = script_rule_name(s, rule); *c; c++)
        buf_add_byte(&p->joined, *c == '-' ? '_' : *c);
    json_key(j, buf_slice(&p->joined));
    p->joined.len = 0;
    if (is_list)
        json_open_array(j, NULL);
    VEC_EACH (each, p->found) {
        slice text = {buf_slice(&p->texts).at + each->start, each->end - each->start};
        if (each->rule == rule && is_list)
            json_text(j, NULL, text);
        else if (each->rule == rule)
            buf_add(&p->joined, text.at, text.len);
    }
    if (is_list)
        json_close(j);
    else
        json_text(j, NULL, buf_slice(&p->joined));
}

void parts_describe(parts *p, const script *s, slice grapheme, buf *json)
{
    if (!find(p, s, grapheme)) {
        json->failed = true;
        return;
    }
    buf_clear(&p->joined);
    for (size_t i = 0; i < p->chars.n; i++)
        if (!p->taken_at.at[i])
            buf_add_char(&p->joined, p->chars.at[i]);
    json_writer j = json_begin(json);
    json_text(&j, "root", p->joined.len ? buf_slice(&p->joined) : grapheme);
    for (uint32_t i = 0; i < s->machine->rules.n; i++)
        add_member(p, s, s->machine->rules.first + i, &j);
    json_end(&j);
    json->failed |= p->joined.failed;
}

void parts_free(parts *p)
{
    VEC_FREE(p->chars);
    VEC_FREE(p->taken_at);
    VEC_FREE(p->found);
    buf_free(&p->texts);
    buf_free(&p->joined);
}
