/* Whether a grammar can obey a say-as, and what it then says. */
#include "core/markup/ssml/ssml.h"
#include "core/rules/words.h"
#include "core/text/error.h"
#include "core/text/unicode.h"

static bool is(slice name, const char *wanted)
{
    return slice_equals(name, slice_of(wanted));
}

/* The language, with the class preferred and the styles that the format asks for. */
static language variant_of(const say_as_request *request, bool *knows_order)
{
    language variant = *request->lang;
    slice format = request->format;
    /* The conditions of an address tell "CT" the court from "CT" the state. */
    if (!is(request->class_name, "address"))
        variant.preferred_class = request->class_name;
    if (is(format, "0"))
        language_choose(&variant.pack, slice_of("zero=zero"), true, &variant.style);
    *knows_order =
        is(request->class_name, "date") &&
        (slice_starts_with(format, "dm") || slice_starts_with(format, "md")) &&
        !byte_is_digit(format.at[format.len - 1]) &&
        language_choose(&variant.pack,
                        slice_of(*format.at == 'd' ? "date-order=dmy" : "date-order=mdy"), true,
                        &variant.style);
    return variant;
}

static sayso_status open_book(say_as *s, const say_as_request *request, sayso_error *error)
{
    if (s->book_language == request->lang)
        return SAYSO_OK;
    phrasebook_close(&s->book);
    sayso_status status = phrasebook_open(&s->book, request->options, &request->lang->pack, error);
    s->book_language = status == SAYSO_OK ? request->lang : NULL;
    return status;
}

/* ---- What the rules make of a text ---- */

static bool has_any(slice text, size_t start, size_t end, unsigned categories)
{
    while (start < end)
        if (unicode_is_in(utf8_next(text.at, &start), categories))
            return true;
    return false;
}

static bool is_of_class(const language *lang, const pack_rule *rule, const char *name)
{
    return strcmp(pack_string(&lang->pack, rule->class_name), name) == 0;
}

static bool serves(const language *lang, const pack_rule *rule)
{
    static const char *const kin[][2] = {{"cardinal", "decimal"}, {"duration", "measure"},
                                         {"time", "duration"},    {"measure", "percent"},
                                         {"measure", "duration"}, {"year", "date"}};
    const char *name = pack_string(&lang->pack, rule->class_name);
    bool is_kin =
        lang->preferred_class.len ? is(lang->preferred_class, name) : strcmp(name, "address") == 0;
    for (size_t i = 0; i < COUNT_OF(kin); i++)
        is_kin |= is(lang->preferred_class, kin[i][0]) && strcmp(name, kin[i][1]) == 0;
    return is_kin && !rule->is_last_resort && !language_leaves(lang, rule);
}

/* Rules of the class must read every number, and leave no word over. But an address or a duration
 * has words between its parts, and an address has numbers of any class. Letters that
 * are spelled in one are a short form that the grammar does not know. */
static sayso_status try_rules(say_as *s, const language *lang, slice text, bool *obeys,
                              sayso_error *error)
{
    bool is_address = !lang->preferred_class.len;
    bool has_words = is_address || is(lang->preferred_class, "duration");
    classifier_begin(&s->classifier, lang, text, true);
    *obeys = false;
    for (size_t pos = 0;;) {
        candidate span;
        sayso_status status = classifier_next(&s->classifier, pos, &span, error);
        if (status != SAYSO_OK)
            return status;
        bool is_own = span.rule && serves(lang, span.rule) && !words_have_sign(span.spoken);
        bool is_stray = span.rule && !is_own &&
                        (span.rule->is_last_resort ||
                         (is_address ? is_of_class(lang, span.rule, "letters")
                                     : has_any(text, span.start, span.end, CATEGORY_NUMBER)));
        if (is_stray || (!has_words && has_any(text, pos, span.start, CATEGORY_LETTER))) {
            *obeys = false;
            return SAYSO_OK;
        }
        if (!span.rule)
            return SAYSO_OK;
        *obeys |= is_own;
        pos = span.end;
    }
}

/* No rule reads a bare "3" as an ordinal, but the language's numeral of that name does. */
static sayso_status try_numeral(say_as *s, const language *lang, slice text, sayso_error *error)
{
    const pack *p = &lang->pack;
    for (const pack_numeral *n = p->numerals; n < p->numerals + p->counts[PACK_NUMERALS]; n++) {
        if (!is(lang->preferred_class, pack_string(p, n->name)))
            continue;
        buf_clear(&s->restated);
        slice number = pack_fold_text(p, text, &s->restated);
        walker_begin(&s->walker, p);
        if (template_spell(&s->walker, n->map, number, lang->style)) {
            slice words = template_tidy(&s->walker.out, 0);
            buf_add(&s->said, words.at, words.len);
            s->plan = SAY_AS_SAID;
        }
        if (s->restated.failed || s->said.failed || s->walker.status == SAYSO_ERROR_MEMORY)
            return error_memory(error);
    }
    return SAYSO_OK;
}

/* A format can say what no rule would guess: that 3/24 is a month and a year. */
static sayso_status try_restating(say_as *s, const say_as_request *request, language lang,
                                  slice text, sayso_error *error)
{
    sayso_status status = open_book(s, request, error);
    if (status != SAYSO_OK)
        return status;
    buf_clear(&s->restated);
    ssml_fit fit = ssml_restate(text, request->class_name, request->format, &s->book, &s->restated);
    if (s->restated.failed)
        return error_memory(error);
    step_io io = {.text = slice_trim(buf_slice(&s->restated)), .final = true, .out = &s->said};
    bool obeys = fit == SSML_SURE;
    if (fit == SSML_PROPOSED)
        status = try_rules(s, &lang, io.text, &obeys, error);
    if (status != SAYSO_OK || !obeys)
        return status;
    if (fit == SSML_SURE && !is(request->class_name, "date"))
        lang.preferred_class.len = 0;
    s->plan = SAY_AS_SAID;
    status = speak_step.run(&lang, request->speaker, &io, error);
    return status == SAYSO_OK && s->said.failed ? error_memory(error) : status;
}

static slice trim(slice text)
{
    while (text.len && (unsigned char)*text.at <= ' ')
        text = (slice){text.at + 1, text.len - 1};
    while (text.len && (unsigned char)text.at[text.len - 1] <= ' ')
        text.len--;
    return text;
}

sayso_status say_as_plan(say_as *s, const say_as_request *request, slice text, sayso_error *error)
{
    bool rules_first;
    language lang = variant_of(request, &rules_first);
    rules_first |= is(request->class_name, "telephone");
    buf_clear(&s->said);
    if (!(text = trim(text)).len)
        return SAYSO_OK;
    bool obeys = false;
    sayso_status status = rules_first ? try_rules(s, &lang, text, &obeys, error) : SAYSO_OK;
    if (status == SAYSO_OK && !obeys)
        status = try_restating(s, request, lang, text, error);
    if (status == SAYSO_OK && !obeys && s->plan == SAY_AS_LEFT)
        status = try_numeral(s, &lang, text, error);
    /* Text that is not in a duration's format would be read in another one. */
    bool is_bound = is(request->class_name, "duration") && memchr(text.at, ':', text.len);
    if (status == SAYSO_OK && !rules_first && !is_bound && s->plan == SAY_AS_LEFT)
        status = try_rules(s, &lang, text, &obeys, error);
    if (obeys)
        s->plan = SAY_AS_BY_RULES;
    return status;
}

/* The grammar takes a dot or a dash that stands alone for punctuation. */
static sayso_status spell(say_as *s, const say_as_request *request, step_io *io, sayso_error *error)
{
    if (!io->settled && unicode_is_in((unsigned char)*io->text.at & 0x7F, CATEGORY_PUNCTUATION) &&
        io->text.len == 1) {
        sayso_status status = io->final ? open_book(s, request, error) : SAYSO_OK;
        if (status != SAYSO_OK || !io->final)
            return status;
        const char *key = is(request->class_name, "digits") ? "among-digits" : "character";
        slice name = phrase_for(&s->book, key, io->text);
        if (name.at)
            step_replace(io, 1, name, &(step_label){.class_name = "symbol", .rule = "say-as"});
    }
    return speak_step.run(request->lang, request->speaker, io, error);
}

/* The name of a class must outlive the mode's frame. */
static const char *lasting_name(const pack *p, slice name)
{
    for (const pack_rule *rule = p->rules; rule < p->rules + p->counts[PACK_RULES]; rule++)
        if (is(name, pack_string(p, rule->class_name)))
            return pack_string(p, rule->class_name);
    for (const pack_numeral *n = p->numerals; n < p->numerals + p->counts[PACK_NUMERALS]; n++)
        if (is(name, pack_string(p, n->name)))
            return pack_string(p, n->name);
    return "markup";
}

sayso_status say_as_run(say_as *s, const say_as_request *request, step_io *io, sayso_error *error)
{
    if (is(request->class_name, "characters") || is(request->class_name, "digits"))
        return spell(s, request, io, error);
    if (s->plan == SAY_AS_BY_RULES) {
        language lang = variant_of(request, &(bool){false});
        return speak_step.run(&lang, request->speaker, io, error);
    }
    if (s->plan == SAY_AS_SAID) {
        slice text = trim(io->text);
        step_label label = {.class_name = lasting_name(&request->lang->pack, request->class_name),
                            .rule = "say-as"};
        step_keep(io, (size_t)(text.at - io->text.at));
        step_replace(io, io->settled + text.len, buf_slice(&s->said), &label);
    }
    step_keep(io, io->text.len);
    return SAYSO_OK;
}

void say_as_free(say_as *s)
{
    buf_free(&s->said);
    phrasebook_close(&s->book);
    walker_free(&s->walker);
    classifier_free(&s->classifier);
    buf_free(&s->restated);
}
