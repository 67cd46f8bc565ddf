/* Spelling out the choices of a rule: (a | b) is either, and [a] may be left out. */
#include "core/text/error.h"
#include "toolkit/parse/lexicon.h"

enum { MAX_BRACKETS = 100 }; /* in one alternative; each is a level of recursion */

typedef struct expansion {
    slice text;
    buf wording;
    parse_visitor *visit;
    void *context;
    sayso_error *error;
} expansion;

static sayso_status check_brackets(slice text, sayso_error *error)
{
    char closers[MAX_BRACKETS];
    size_t depth = 0;
    size_t n_opened = 0;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.at[i];
        if (c == '\\' && ++i == text.len)
            return error_set(error, SAYSO_ERROR_FORMAT, "nothing follows the backslash");
        if (c == '|' && !depth)
            n_opened = 0;
        if ((c == '(' || c == '[') && ++n_opened > MAX_BRACKETS)
            return error_set(error, SAYSO_ERROR_LIMIT, "there are over %d brackets", MAX_BRACKETS);
        if (c == '(' || c == '[')
            closers[depth++] = c == '(' ? ')' : ']';
        else if ((c == ')' || c == ']') && (!depth || closers[--depth] != c))
            return error_set(error, SAYSO_ERROR_FORMAT, "the %c closes nothing", c);
    }
    return depth ? error_set(error, SAYSO_ERROR_FORMAT, "a %c is missing", closers[depth - 1])
                 : SAYSO_OK;
}

/* The bar or bracket that ends the alternative at pos, or the end of the text. */
static size_t alternative_end(slice text, size_t pos)
{
    for (size_t depth = 0; pos < text.len; pos++) {
        char c = text.at[pos];
        bool closes = c == ')' || c == ']';
        if (!depth && (closes || c == '|'))
            break;
        depth += (size_t)(c == '(' || c == '[') - closes;
        pos += c == '\\';
    }
    return pos;
}

static sayso_status expand_from(expansion *e, size_t pos, size_t depth);

static sayso_status expand_choices(expansion *e, size_t pos, size_t depth, bool is_optional)
{
    size_t len = e->wording.len;
    for (;; pos++) {
        sayso_status status = expand_from(e, pos, depth);
        e->wording.len = len;
        pos = alternative_end(e->text, pos);
        if (status != SAYSO_OK || pos == e->text.len || e->text.at[pos] != '|')
            return status == SAYSO_OK && is_optional ? expand_from(e, pos, depth) : status;
    }
}

static sayso_status expand_from(expansion *e, size_t pos, size_t depth)
{
    const char *s = e->text.at;
    while (pos < e->text.len && (depth || s[pos] != '|')) {
        if (s[pos] == '(' || s[pos] == '[')
            return expand_choices(e, pos + 1, depth + 1, s[pos] == '[');
        if (s[pos] == '|') {
            pos = alternative_end(e->text, pos + 1);
        } else if (s[pos] == ')' || s[pos] == ']') {
            depth--;
            pos++;
        } else {
            size_t len = s[pos] == '\\' ? 2 : 1;
            buf_add(&e->wording, s + pos, len);
            pos += len;
        }
    }
    return e->wording.failed ? error_memory(e->error)
                             : e->visit(e->context, buf_slice(&e->wording), e->error);
}

sayso_status parse_expand(slice text, parse_visitor *visit, void *context, sayso_error *error)
{
    expansion e = {.text = text, .visit = visit, .context = context, .error = error};
    sayso_status status = check_brackets(text, error);
    if (status == SAYSO_OK)
        status = expand_choices(&e, 0, 0, false);
    buf_free(&e.wording);
    return status;
}
