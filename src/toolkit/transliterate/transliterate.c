/* The step `transliterate`: choosing the scripts, and finding the words to change. */
#include <errno.h>
#include <unicode/uloc.h>
#include <unicode/uscript.h>
#include <utf8proc.h>

#include "core/steps/step.h"
#include "core/text/error.h"
#include "core/text/limit.h"
#include "core/text/options.h"
#include "core/text/utf8.h"
#include "toolkit/transliterate/words.h"

/* The scripts that have tables all lie below this character. */
enum { N_OWNED_CHARS = 0x2000, ALONE = 0x80, MAX_SOURCES = 32 };

typedef struct transliteration {
    script_table sources[MAX_SOURCES]; /* none if the source is Latin */
    const char *source_codes[MAX_SOURCES];
    size_t n_sources;
    script_table target, common; /* empty if the target is Latin */
    const char *target_code;
    uint8_t owners[N_OWNED_CHARS]; /* one more than a source's index; with ALONE, punctuation */
} transliteration;

typedef struct transliterator {
    size_t n_scanned_bytes; /* of a word whose end has not come yet */
    tag_hider tags;
    buf latin, word;
} transliterator;

/* ---- Opening ---- */

typedef struct side {
    const char *script;
    char language[ULOC_LANG_CAPACITY]; /* empty unless this is its usual script */
} side;

/* The code of a script, from a code, an English name or a language's tag. NULL if there is none.
 * ICU says the same when it has no memory, and only errno tells the two apart. */
static const char *script_of(const char *name)
{
    int before = errno;
    UScriptCode codes[4];
    UErrorCode failure = U_ZERO_ERROR;
    int32_t n = uscript_getCode(name, codes, COUNT_OF(codes), &failure);
    if (U_FAILURE(failure) || n <= 0)
        return NULL;
    errno = before;
    return uscript_getShortName(*codes);
}

static bool is_latin(const char *script)
{
    return script && strcmp(script, LATIN_SCRIPT) == 0;
}

static bool take_language(side *s, const char *tag)
{
    size_t len = strcspn(tag, "-_");
    char language[4] = {0};
    for (size_t i = 0; i < len && len < sizeof language; i++)
        language[i] = (char)utf8proc_tolower((unsigned char)tag[i]);
    const char *usual = *language ? script_of(language) : NULL;
    if (!usual || strcmp(usual, s->script) != 0)
        return false;
    memcpy(s->language, language, sizeof language);
    return true;
}

static sayso_status choose_side(side *s, const char *name, const char *tag, sayso_error *error)
{
    s->script = script_of(name);
    buf known = {0};
    bool has_table = false;
    for (size_t i = 0; script_table_code(i); i++) {
        has_table |= s->script && strcmp(s->script, script_table_code(i)) == 0;
        buf_printf(&known, " %s", script_table_code(i));
    }
    if (!has_table)
        error_describe(error, SAYSO_ERROR_LANGUAGE,
                       "transliterate has no table for \"%.40s\"; name one of these scripts, or a "
                       "language that is written in one:%s",
                       name, buf_string(&known));
    else if (!take_language(s, name))
        take_language(s, tag);
    bool failed = known.failed;
    buf_free(&known);
    return failed ? error_memory(error) : has_table ? SAYSO_OK : SAYSO_ERROR_LANGUAGE;
}

static void claim_characters(transliteration *t, size_t source)
{
    const glyph_map *native = &t->sources[source].native;
    for (uint32_t i = 0; i < key_set_size(&native->keys); i++) {
        slice key = key_set_at(&native->keys, i);
        size_t end = key.len;
        int32_t c = utf8_previous(key.at, &end);
        bool is_mark = native->values.at[i].kind == GLYPH_MARK;
        if (c < N_OWNED_CHARS && !t->owners[c] && (!is_mark || is_latin(t->target_code)))
            t->owners[c] = (uint8_t)((source + 1) | (is_mark ? ALONE : 0));
    }
}

/* On the way to another Indic script, only the Indic ones are kept. */
static sayso_status add_source(transliteration *t, const side *from, sayso_error *error)
{
    script_table *table = &t->sources[t->n_sources++];
    sayso_status status = script_table_read(table, from->script, from->language, error);
    t->source_codes[t->n_sources - 1] = from->script;
    if (status == SAYSO_OK && (is_latin(t->target_code) || table->inherent.at))
        claim_characters(t, t->n_sources - 1);
    return status;
}

static sayso_status add_every_source(transliteration *t, sayso_error *error)
{
    sayso_status status = SAYSO_OK;
    for (size_t i = 0; status == SAYSO_OK && i < MAX_SOURCES && script_table_code(i); i++) {
        side each = {.script = script_table_code(i)};
        if (!is_latin(each.script) && strcmp(each.script, t->target_code) != 0)
            status = add_source(t, &each, error);
    }
    return status;
}

static sayso_status open_target(transliteration *t, const side *to, sayso_error *error)
{
    t->target_code = to->script;
    if (is_latin(to->script))
        return SAYSO_OK;
    sayso_status status = script_table_read(&t->target, to->script, to->language, error);
    if (status == SAYSO_OK && !t->target.inherent.at)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "%s can be transliterated to Latn, but nothing can be to it", to->script);
    return status == SAYSO_OK ? script_table_read(&t->common, LATIN_SCRIPT, NULL, error) : status;
}

static sayso_status open_sources(transliteration *t, const side *to, const sayso_options *options,
                                 sayso_error *error)
{
    const char *tag = sayso_options_get(options, "lang");
    const char *name = sayso_options_get(options, "from");
    const char *own = script_of(tag);
    if (!name && (!own || is_latin(own) || strcmp(own, to->script) == 0))
        return add_every_source(t, error);
    side from = {0};
    sayso_status status = choose_side(&from, name ? name : tag, tag, error);
    if (status != SAYSO_OK)
        return status;
    if (is_latin(from.script) && is_latin(to->script))
        return error_set(error, SAYSO_ERROR_USAGE,
                         "say which script to write, with --to or -l, as in --from Latn -l hi");
    if (is_latin(from.script) || (status = add_source(t, &from, error)) != SAYSO_OK)
        return status;
    if (!is_latin(to->script) && !t->sources->inherent.at)
        return error_set(error, SAYSO_ERROR_USAGE, "%s can be transliterated only to Latn",
                         from.script);
    return SAYSO_OK;
}

static sayso_status open_step(const sayso_options *options, void **step, sayso_error *error)
{
    transliteration *t = *step = mem_new(1, sizeof *t);
    if (!t)
        return error_memory(error);
    const char *tag = sayso_options_get(options, "lang");
    const char *from = sayso_options_get(options, "from");
    const char *name = sayso_options_get(options, "to");
    errno = 0;
    if (!name)
        name = from && is_latin(script_of(from)) ? tag : LATIN_SCRIPT;
    side to = {0};
    sayso_status status = choose_side(&to, name, tag, error);
    if (status == SAYSO_OK)
        status = open_target(t, &to, error);
    if (status == SAYSO_OK)
        status = open_sources(t, &to, options, error);
    return errno == ENOMEM ? error_memory(error) : status;
}

static void close_step(void *step)
{
    transliteration *t = step;
    for (size_t i = 0; i < t->n_sources; i++)
        script_table_free(&t->sources[i]);
    script_table_free(&t->target);
    script_table_free(&t->common);
    mem_free(t);
}

/* ---- Finding words ---- */

static bool is_latin_letter(int32_t c)
{
    if (c < 0x80)
        return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
    UErrorCode failure = U_ZERO_ERROR;
    return uscript_getScript(c, &failure) == USCRIPT_LATIN;
}

/* Which script's word a character starts, as in `owners`; or 0. */
static unsigned owner_of(const transliteration *t, int32_t c)
{
    if (!t->n_sources)
        return is_latin_letter(c);
    return c < N_OWNED_CHARS ? t->owners[c] : 0;
}

static bool goes_on(const transliteration *t, unsigned owner, int32_t c)
{
    if (owner_of(t, c) == owner)
        return !(owner & ALONE);
    if (!t->n_sources)
        return c >= 0x300 && c <= 0x36F;
    return !(owner & ALONE) && (c == ZERO_WIDTH_NON_JOINER || c == ZERO_WIDTH_JOINER);
}

/* Moves *end to the end of a word. False if the text ran out first. */
static bool find_end(const transliteration *t, unsigned owner, slice text, size_t *end)
{
    while (*end < text.len) {
        size_t next = *end;
        int32_t c = utf8_next(text.at, &next);
        /* In Latin, a colon and an apostrophe belong to the word if a letter follows. */
        if (!t->n_sources && (c == ':' || c == 0x2019)) {
            if (next == text.len)
                return false;
            if (!is_latin_letter(utf8_next(text.at, &next)))
                return true;
        } else if (!goes_on(t, owner, c)) {
            return true;
        }
        *end = next;
    }
    return false;
}

/* ---- Running ---- */

/* Leaves the result in w->word. False if the word is to stay. */
static bool convert(const transliteration *t, transliterator *w, unsigned owner, slice word)
{
    const script_table *source = &t->sources[(owner & ~(unsigned)ALONE) - 1];
    buf_clear(&w->latin);
    buf_clear(&w->word);
    if (!t->target.inherent.at) {
        romanize_word(source, NULL, word, &w->word);
        return true;
    }
    if (t->n_sources)
        romanize_word(source, &t->common, word, &w->latin);
    else
        for (size_t pos = 0; pos < word.len;)
            buf_add_char(&w->latin, utf8proc_tolower(utf8_next(word.at, &pos)));
    return spell_word(&t->target, buf_slice(&w->latin), t->n_sources > 0, &w->word);
}

static void put_word(const transliteration *t, transliterator *w, unsigned owner, size_t end,
                     step_io *io)
{
    slice word = {io->text.at + io->settled, end - io->settled};
    const char *source = t->source_codes[(owner & ~(unsigned)ALONE) - 1];
    step_label label = {.class_name = "transliteration", .rule = source ? source : LATIN_SCRIPT};
    if (convert(t, w, owner, word))
        step_replace(io, end, buf_slice(&w->word), &label);
    else
        step_keep(io, end);
    io->out->failed |= w->latin.failed || w->word.failed;
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    const transliteration *t = step;
    transliterator *w = state;
    slice view;
    sayso_status status =
        tags_hide(&w->tags, step_tag_input(io), TAG_AS_LINE_BREAK, NULL, &view, error);
    if (status != SAYSO_OK)
        return status;
    for (size_t pos = io->settled; pos < view.len;) {
        size_t start = pos;
        unsigned owner = owner_of(t, utf8_next(view.at, &pos));
        if (!owner)
            continue;
        step_keep(io, start);
        if (w->n_scanned_bytes)
            pos = start + w->n_scanned_bytes;
        bool is_whole = find_end(t, owner, view, &pos) || io->final;
        if (pos - start > LIMIT_TRANSLITERATED_WORD_BYTES)
            return error_set(error, SAYSO_ERROR_LIMIT, "a word to transliterate has at most %d MB",
                             LIMIT_TRANSLITERATED_WORD_BYTES >> 20);
        w->n_scanned_bytes = is_whole ? 0 : pos - start;
        if (!is_whole)
            return SAYSO_OK;
        put_word(t, w, owner, pos, io);
    }
    step_keep(io, view.len);
    return SAYSO_OK;
}

static void reset(void *state)
{
    transliterator *w = state;
    w->n_scanned_bytes = 0;
    tag_hider_reset(&w->tags);
}

static void release(void *state)
{
    transliterator *w = state;
    tag_hider_free(&w->tags);
    buf_free(&w->latin);
    buf_free(&w->word);
}

const step_type transliterate_step = {.name = "transliterate",
                                      .wants_clean = true,
                                      .open = open_step,
                                      .close = close_step,
                                      .state_size = sizeof(transliterator),
                                      .reset = reset,
                                      .release = release,
                                      .run = run};
