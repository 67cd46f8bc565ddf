/* Putting the rules of a lexicon into its tries. */
#include <ctype.h>

#include "core/text/error.h"
#include "toolkit/formats/record.h"
#include "toolkit/parse/lexicon.h"

#define fault(error, ...) error_set((error), SAYSO_ERROR_FORMAT, __VA_ARGS__)
#define SHOWN(text) (int)(text).len, (text).at

typedef struct rule {
    parse_source *source;
    uint32_t symbol, value;
    bool is_type;
} rule;

size_t parse_find_sign(slice text, const char *sign)
{
    size_t len = strlen(sign);
    for (size_t i = 0; i + len <= text.len; i += text.at[i] == '\\' ? 2 : 1)
        if (memcmp(text.at + i, sign, len) == 0)
            return i;
    return text.len;
}

/* Cuts the text before a sign off *rest. If the sign is missing, rest->at becomes NULL. */
static slice cut_at(slice *rest, const char *sign)
{
    size_t at = parse_find_sign(*rest, sign);
    slice before = record_trim((slice){rest->at, at});
    size_t after = at + strlen(sign);
    *rest = at < rest->len ? record_trim((slice){rest->at + after, rest->len - after}) : (slice){0};
    return before;
}

static uint32_t number_of(parse_lexicon *lex, slice text)
{
    return key_set_add(&lex->strings, text.at, text.len);
}

static slice unescape(buf *out, slice text)
{
    out->len = 0;
    for (size_t i = 0; i < text.len; i++) {
        i += text.at[i] == '\\' && i + 1 < text.len;
        buf_add_byte(out, text.at[i]);
    }
    return buf_slice(out);
}

static bool is_name(slice text)
{
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = (unsigned char)text.at[i];
        if (c < 0x80 && !isalnum(c) && c != '_' && c != '-' && c != '.')
            return false;
    }
    return text.len > 0;
}

static bool add_arc(parse_lexicon *lex, uint32_t *node, uint32_t label)
{
    uint32_t arc[2] = {*node, label};
    *node = key_set_add(&lex->arcs, arc, sizeof arc);
    return !lex->arcs.failed && (*node < lex->endings.n || VEC_PUSH(lex->endings, PARSE_NONE));
}

sayso_status parse_add_layer(parse_source *source, slice name, sayso_error *error)
{
    parse_lexicon *lex = source->lex;
    if (lex->n_layers == LIMIT_PARSE_LAYERS)
        return error_set(error, SAYSO_ERROR_LIMIT, "there are over %d layers", LIMIT_PARSE_LAYERS);
    struct parse_layer *layer = &lex->layers[lex->n_layers++];
    *layer = (struct parse_layer){number_of(lex, name), PARSE_NONE};
    return add_arc(lex, &layer->root, (uint32_t)lex->n_layers) && !lex->strings.failed
               ? SAYSO_OK
               : error_memory(error);
}

/* A phrase may be several things, and the patterns choose; a pattern can mean only one. */
static sayso_status add_ending(parse_source *source, uint32_t node, parse_wording made,
                               sayso_error *error)
{
    parse_lexicon *lex = source->lex;
    if (lex->strings.failed || !VEC_RESERVE(lex->wordings, lex->wordings.n + 1))
        return error_memory(error);
    uint32_t *link = &lex->endings.at[node];
    for (size_t n = 1; *link != PARSE_NONE; link = &lex->wordings.at[*link].next, n++) {
        const parse_wording *old = &lex->wordings.at[*link];
        if (old->symbol == made.symbol && old->value == made.value)
            return SAYSO_OK;
        if (old->symbol == made.symbol || lex->n_layers > 1)
            return fault(error, "line %zu gives the same wording another meaning", old->line);
        if (n == LIMIT_PARSE_UNITS)
            return error_set(error, SAYSO_ERROR_LIMIT, "a phrase has over %zu meanings", n);
    }
    made.next = PARSE_NONE;
    made.line = source->line;
    *link = (uint32_t)lex->wordings.n;
    lex->wordings.at[lex->wordings.n++] = made;
    return SAYSO_OK;
}

/* ---- The first layer ---- */

static sayso_status add_class(const rule *r, slice text, sayso_error *error)
{
    parse_lexicon *lex = r->source->lex;
    slice units = {text.at + 1, text.len - 1};
    slice name = cut_at(&units, " ");
    if (!r->is_type || r->value != PARSE_NONE)
        return fault(error, "only a type without a value can take @%.*s, as in <n> = @cardinal",
                     SHOWN(name));
    parse_class made = {r->symbol, number_of(lex, name), number_of(lex, units), r->source->line};
    bool fits = slice_equals(name, slice_of("text")) ? VEC_PUSH(lex->free_texts, r->symbol)
                                                     : VEC_PUSH(lex->classes, made);
    if (lex->free_texts.n + lex->classes.n > LIMIT_PARSE_UNITS)
        return error_set(error, SAYSO_ERROR_LIMIT, "there are over %d uses of @",
                         LIMIT_PARSE_UNITS);
    return fits && !lex->strings.failed ? SAYSO_OK : error_memory(error);
}

static sayso_status add_phrase(const rule *r, slice text, sayso_error *error)
{
    parse_lexicon *lex = r->source->lex;
    if (parse_find_sign(text, "<") < text.len)
        return fault(error, "the first layer holds phrases; a pattern belongs in a later one");
    text = unescape(&r->source->scratch, text);
    if (text.len > LIMIT_SPAN_BYTES)
        return error_set(error, SAYSO_ERROR_LIMIT, "a phrase is over %d bytes long",
                         LIMIT_SPAN_BYTES);
    uint32_t node = lex->layers[0].root;
    for (size_t pos = 0; pos < text.len;)
        if (!add_arc(lex, &node, parse_next_letter(text, &pos)))
            return error_memory(error);
    uint32_t value = r->is_type && r->value == PARSE_NONE ? number_of(lex, text) : r->value;
    return add_ending(r->source, node, (parse_wording){.symbol = r->symbol, .value = value}, error);
}

/* ---- Later layers ---- */

/* Cuts "ON", "<room>" or "<from:room>" off the front of a pattern. */
static sayso_status take_part(parse_source *source, slice *rest, uint32_t *symbol, uint32_t *slot,
                              sayso_error *error)
{
    slice name;
    *slot = PARSE_NONE;
    if (rest->at[0] == '<') {
        slice type = cut_at(rest, ">");
        type = (slice){type.at + 1, type.len - 1};
        slice slot_name = cut_at(&type, ":");
        if (!rest->at || !is_name(slot_name))
            return fault(error, "a slot is written <type> or <name:type>");
        *slot = number_of(source->lex, slot_name);
        source->scratch.len = 0;
        buf_printf(&source->scratch, "<%.*s>", SHOWN(type.at ? type : slot_name));
        name = buf_slice(&source->scratch);
    } else {
        name = (slice){rest->at, 1};
        while (name.len < rest->len && !strchr(" \t<", rest->at[name.len]))
            name.len++;
        *rest = record_trim((slice){rest->at + name.len, rest->len - name.len});
    }
    if (source->scratch.failed || source->lex->strings.failed)
        return error_memory(error);
    if (!key_set_find(&source->lex->strings, name, symbol) || *symbol >= source->defined_in.n ||
        source->defined_in.at[*symbol] - 1 >= source->lex->n_layers - 1)
        return fault(error, "no earlier layer gives %.*s", SHOWN(name));
    return SAYSO_OK;
}

static bool has_slot(const parse_lexicon *lex, size_t first, uint32_t slot)
{
    for (size_t i = first; i < lex->slots.n; i++)
        if (lex->slots.at[i] == slot)
            return true;
    return false;
}

static sayso_status check_template(const parse_lexicon *lex, const parse_wording *w,
                                   sayso_error *error)
{
    slice rest = w->value == PARSE_NONE ? (slice){0} : parse_string(lex, w->value);
    while (rest.at && (cut_at(&rest, "<"), rest.at)) {
        slice name = cut_at(&rest, ">");
        uint32_t slot;
        if (!rest.at || !key_set_find(&lex->strings, name, &slot) ||
            !has_slot(lex, w->first_slot, slot))
            return fault(error, "the value needs <%.*s>, which a wording lacks", SHOWN(name));
    }
    return SAYSO_OK;
}

static sayso_status add_pattern(const rule *r, slice rest, sayso_error *error)
{
    parse_lexicon *lex = r->source->lex;
    parse_wording made = {r->symbol, r->value, .first_slot = (uint32_t)lex->slots.n};
    uint32_t node = lex->layers[lex->n_layers - 1].root;
    while (rest.len) {
        uint32_t symbol;
        uint32_t slot;
        sayso_status status = take_part(r->source, &rest, &symbol, &slot, error);
        if (status != SAYSO_OK)
            return status;
        if (slot != PARSE_NONE && has_slot(lex, made.first_slot, slot))
            return fault(error, "two slots are called %.*s; name them apart, as in <from:room>",
                         SHOWN(parse_string(lex, slot)));
        if (lex->slots.n - made.first_slot == LIMIT_PARSE_UNITS)
            return error_set(error, SAYSO_ERROR_LIMIT, "a pattern has over %d parts",
                             LIMIT_PARSE_UNITS);
        if (!add_arc(lex, &node, symbol) || !VEC_PUSH(lex->slots, slot))
            return error_memory(error);
    }
    sayso_status status = check_template(lex, &made, error);
    return status == SAYSO_OK ? add_ending(r->source, node, made, error) : status;
}

/* ---- Rules ---- */

static sayso_status add_wording(void *context, slice text, sayso_error *error)
{
    const rule *r = context;
    parse_source *source = r->source;
    text = record_trim(text);
    source->n_bytes += text.len;
    if (++source->n_wordings > LIMIT_PARSE_WORDINGS || source->n_bytes > LIMIT_PARSE_LEXICON_BYTES)
        return error_set(error, SAYSO_ERROR_LIMIT, "the rules come to over %d wordings or %d MB",
                         LIMIT_PARSE_WORDINGS, LIMIT_PARSE_LEXICON_BYTES >> 20);
    if (!text.len)
        return fault(error, "a wording is empty");
    if (source->lex->n_layers > 1)
        return add_pattern(r, text, error);
    return text.at[0] == '@' ? add_class(r, text, error) : add_phrase(r, text, error);
}

static bool define(parse_source *source, uint32_t symbol)
{
    while (source->defined_in.n <= symbol)
        if (!VEC_PUSH(source->defined_in, 0))
            return false;
    if (!source->defined_in.at[symbol])
        source->defined_in.at[symbol] = source->lex->n_layers;
    return true;
}

sayso_status parse_add_rule(parse_source *source, slice text, sayso_error *error)
{
    parse_lexicon *lex = source->lex;
    slice head = cut_at(&text, "=");
    if (!text.at)
        return fault(error, "expected a rule such as ON = turn on | switch on");
    slice value = text;
    text = cut_at(&value, "->");
    rule r = {source, PARSE_NONE, PARSE_NONE,
              .is_type = head.len > 2 && head.at[0] == '<' && head.at[head.len - 1] == '>'};
    if (!is_name(r.is_type ? (slice){head.at + 1, head.len - 2} : head))
        return fault(error, "expected a name or a <type> before the =, not \"%.*s\"", SHOWN(head));
    if (r.is_type && source->is_last_layer)
        return fault(error, "the last layer gives commands; put %.*s in an earlier one",
                     SHOWN(head));
    if (value.at && (!r.is_type || !value.len))
        return fault(error, "-> gives the value of a type, as in <room> = lobby -> hall");
    if (value.at)
        r.value = number_of(lex, lex->n_layers == 1 ? unescape(&source->scratch, value) : value);
    if (!slice_equals(head, slice_of("ignore")) && !define(source, r.symbol = number_of(lex, head)))
        return error_memory(error);
    sayso_status status = parse_expand(text, add_wording, &r, error);
    return source->scratch.failed || lex->strings.failed ? error_memory(error) : status;
}
