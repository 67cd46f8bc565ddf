/* Two steps that go through spoken text word by word: `words` reports each as a span, which the
 * edit maps then trace to the written text, and `asr` keeps nothing but the words. */
#include "core/steps/live.h"
#include "core/text/limit.h"
#include "core/text/unicode.h"
#include "core/text/utf8.h"

/* Joiners belong to the words of Persian and of the Indic scripts. */
static bool is_in_word(int32_t c)
{
    return c == 0x200C || c == 0x200D ||
           unicode_is_in(c, CATEGORY_LETTER | CATEGORY_MARK | CATEGORY_NUMBER | CATEGORY(SC));
}

static bool is_apostrophe(int32_t c)
{
    return c == '\'' || c == 0x2019;
}

/* The end of the word at the start of the open text, which is that start if there is none, or
 * SIZE_MAX if the word may go on. */
static size_t find_word_end(const step_io *io)
{
    size_t end = io->settled;
    for (size_t pos = end; end - io->settled < LIMIT_SPAN_BYTES;) {
        if (pos == io->text.len)
            return io->final ? end : SIZE_MAX;
        bool follows_letter = pos == end && end > io->settled;
        int32_t c = utf8_next(io->text.at, &pos);
        if (is_in_word(c))
            end = pos;
        else if (!is_apostrophe(c) || !follows_letter)
            break;
    }
    return end;
}

static sayso_status run_words(const void *step, void *state, step_io *io, sayso_error *error)
{
    static const step_label label = {.class_name = "word"};
    (void)step, (void)state, (void)error;
    for (size_t end; io->settled < io->text.len && (end = find_word_end(io)) != SIZE_MAX;) {
        if (end > io->settled) {
            step_replace(io, end, (slice){io->text.at + io->settled, end - io->settled}, &label);
            continue;
        }
        size_t len = tag_len(io->text, end, io->final);
        if (len == TAG_UNDECIDED)
            break;
        if (!len)
            utf8_next(io->text.at, &end);
        step_keep(io, end + len);
    }
    return SAYSO_OK;
}

const step_type words_step = {.name = "words", .run = run_words};

typedef struct transcript {
    buf word;
    bool has_words, wants_space; /* of this line */
} transcript;

static void put_lower(transcript *t, step_io *io, size_t end)
{
    static const step_label unreported = {0};
    slice written = {io->text.at + io->settled, end - io->settled};
    buf_clear(&t->word);
    for (size_t pos = 0; pos < written.len;) {
        int32_t c = utf8_next(written.at, &pos);
        bool is_final_sigma = c == 0x3A3 && pos == written.len && t->word.len;
        buf_add_char(&t->word, is_apostrophe(c) ? '\''
                               : is_final_sigma ? 0x3C2
                                                : utf8proc_tolower(c));
    }
    io->out->failed |= t->word.failed;
    if (t->wants_space)
        step_put(io, io->settled, " ");
    if (slice_equals(written, buf_slice(&t->word)))
        step_keep(io, end);
    else
        step_replace(io, end, buf_slice(&t->word), &unreported);
    t->has_words = true;
    t->wants_space = false;
}

/* A tag stands apart, like a word. */
static void put_tag(transcript *t, step_io *io, size_t end)
{
    if (t->has_words)
        step_put(io, io->settled, " ");
    step_keep(io, end);
    t->has_words = t->wants_space = true;
}

static sayso_status run_asr(const void *step, void *state, step_io *io, sayso_error *error)
{
    transcript *t = state;
    (void)step, (void)error;
    for (size_t end; io->settled < io->text.len && (end = find_word_end(io)) != SIZE_MAX;) {
        size_t n_tag_bytes = tag_len(io->text, io->settled, io->final);
        if (n_tag_bytes == TAG_UNDECIDED)
            break;
        if (n_tag_bytes) {
            put_tag(t, io, end + n_tag_bytes);
        } else if (end > io->settled) {
            put_lower(t, io, end);
        } else if (utf8_next(io->text.at, &end) == '\n') {
            step_keep(io, end);
            t->has_words = t->wants_space = false;
        } else {
            step_put(io, end, "");
            t->wants_space = t->has_words;
        }
    }
    return SAYSO_OK;
}

static void reset(void *state)
{
    transcript *t = state;
    t->has_words = t->wants_space = false;
}

static void release(void *state)
{
    buf_free(&((transcript *)state)->word);
}

const step_type asr_step = {.name = "asr",
                            .state_size = sizeof(transcript),
                            .reset = reset,
                            .release = release,
                            .run = run_asr};
