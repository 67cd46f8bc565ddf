/* What always holds for streams, Markdown, SSML, sentences and offsets, as seeded properties. */
#include <expat.h>
#include <pthread.h>

#include "core/text/limit.h"
#include "core/text/utf8.h"
#include "support/runner.h"

static const char *const markdown_pieces[] = {
    " ",        " ",     " ",       " ",    "\n",  "\n",     "\r\n",       "*",        "**",
    "_",        "~~",    "`",       "```",  "# ",  "- ",     "> ",         "|",        " | ",
    "&#8217;",  "<sup>", "</sup>",  "<td>", "---", "[",      "]",          "[a b](c)", "](",
    ")",        "![",    "[^1]",    "[x] ", ": ",  "<br>",   "<",          ">",        "&amp;",
    "&",        "\\",    "\\pi",    "$",    "$x$", "$$",     "\\frac{1}{", "}",        "\\[",
    "https://", "www.",  "a.com/b", "😀",    "✅",   "\u200D", "\uFE0F",     "🇫",        "1",
    "25",       "1. ",   ".",       ". ",   "? ",  "。",     ",",          "\"",       "'",
    "Dr.",      "U.S.",  "The",     "word", "A",   "km",     "é",          "e\u0301",  "और",
    "।",        "中",    NULL};

static const char *const mark_pieces[] = {
    " ",       " ",        " ",       "\n",     "\n",       "\n\n",    "  ",
    "> ",      "- ",       "1. ",     "[ ] ",   "```",      "```math", "|",
    ": ",      ".",        "❌",       "✔️", "⭐",        "☆",       "½",
    "❤",       "I",        "from",    "word",   "Dr.",      "$5",      "4.5",
    "~~",      "<del>",    "</del>",  "*",      "*67",      "`",       "[1]",
    "[",       "]",        "[a]: /b", "\"",     "](/ˈa/)",  "【1†",    "】",
    "<think>", "</think>", "<!--",    "-->",    "<div a='", "'>",      "<sup>n</sup>",
    "<a@b.c>", "中",       NULL};

static const char *const formula_pieces[] = {" ",
                                             " $",
                                             "$ ",
                                             "$$",
                                             "\\(",
                                             "\\)",
                                             "\\[",
                                             "\\]",
                                             "\n",
                                             "x",
                                             "f",
                                             "12",
                                             "0.5",
                                             "-",
                                             "=",
                                             "^",
                                             "_",
                                             "'",
                                             "!",
                                             "{",
                                             "}",
                                             "(",
                                             ")",
                                             "|",
                                             ",",
                                             "&",
                                             "\\",
                                             "é",
                                             "\\frac",
                                             "\\sqrt",
                                             "\\sum",
                                             "\\lim",
                                             "\\sin",
                                             "\\text{",
                                             "\\bar",
                                             "\\circ",
                                             "\\begin{cases}",
                                             "\\end{cases}",
                                             NULL};

static const char *const tag_pieces[] = {" ",
                                         " ",
                                         " ",
                                         "\n",
                                         "<unk>",
                                         "</s>",
                                         "<break time=\"1 s. A\"/>",
                                         "[noise]",
                                         "[Шум]",
                                         "<|en|>",
                                         "[pause:750ms]",
                                         "<",
                                         ">",
                                         "[",
                                         "]",
                                         "|",
                                         "noise",
                                         "a=",
                                         "\"",
                                         "25",
                                         "$",
                                         "twenty",
                                         "one",
                                         "km",
                                         "Dr.",
                                         "p.m.",
                                         "Lee",
                                         ". ",
                                         "-",
                                         "é",
                                         "\u0301",
                                         "Q",
                                         "q",
                                         "और",
                                         "a few more plain words ",
                                         NULL};

static const char *const ssml_pieces[] = {" ",
                                          " ",
                                          "\n",
                                          "\r\n",
                                          "1",
                                          "25",
                                          "$",
                                          ".",
                                          "km",
                                          "Dr.",
                                          "word",
                                          "é",
                                          "और",
                                          "&amp;",
                                          "&lt;",
                                          "&#53;",
                                          ">",
                                          "<break time='1s'/>",
                                          "<!-- 5 -->",
                                          "<![CDATA[ <3 ]]>",
                                          "<sub alias='2 &amp; 3'>x<b/></sub>",
                                          "<say-as interpret-as='characters'>a1&amp;é</say-as>",
                                          "<say-as interpret-as='ordinal'>21</say-as>",
                                          "<say-as interpret-as='date' format='dm'>3/4</say-as>",
                                          "<say-as interpret-as='date'>week 5<b/></say-as>",
                                          "<say-as interpret-as='duration'>\n5:30</say-as>",
                                          "<say-as interpret-as='time'>soon</say-as>",
                                          "<say-as interpret-as='digits'>1.5</say-as>",
                                          "<s xml:lang='hi'>12 km</s>",
                                          "<s xml:lang='tlh'>12 &lt;</s>",
                                          "<phoneme ph='a'>R2</phoneme>",
                                          NULL};

static void check_streams(sayso_options *options, const char *const *pieces, size_t n_texts)
{
    runner s = runner_new("speak", options);
    uint64_t seed = 1;
    buf text = {0};
    for (size_t i = 0; i < n_texts; i++) {
        buf_clear(&text);
        random_text(&seed, pieces, i ? 1 + random_below(&seed, 14) : 500, &text);
        runner_check_stream(s, buf_slice(&text), "words");
    }
    buf_free(&text);
    runner_free(s);
}

static void any_chunking_gives_the_same_text_and_offsets(void **state)
{
    (void)state;
    sayso_languages *languages;
    assert_ok(sayso_languages_new(&languages, NULL));
    const sayso_language_info *info;
    for (size_t i = 0; (info = sayso_languages_at(languages, i)); i++) {
        size_t n = strcmp(info->tag, "en") == 0 ? 6000 : 60;
        if (!strstr(info->steps, "speak"))
            continue;
        check_streams(options_of("lang", info->tag, "markup", "markdown", "offsets", "true", NULL),
                      markdown_pieces, n);
        for (size_t j = 0; j < 2; j++)
            check_streams(
                options_of("lang", info->tag, "markup", "markdown", "offsets", "true", NULL),
                j ? formula_pieces : mark_pieces, n / 2);
        check_streams(options_of("lang", info->tag, "sentences", "true", "max-sentence", "20",
                                 "offsets", "true", NULL),
                      markdown_pieces, n);
        check_streams(options_of("lang", info->tag, "markup", "markdown", "code", "read", "urls",
                                 "drop", "emoji", "name", "asr", "true", "offsets", "true", NULL),
                      markdown_pieces, n);
        check_streams(options_of("lang", info->tag, "unwrap", "true", "offsets", "true", NULL),
                      markdown_pieces, n / 3);
        check_streams(options_of("lang", info->tag, "markup", "ssml", "offsets", "true", NULL),
                      ssml_pieces, n / 3);
    }
    sayso_languages_free(languages);
}

static size_t count_of(const char *text, const char *part)
{
    size_t n = 0;
    for (; (text = strstr(text, part)); text++)
        n++;
    return n;
}

static void check_tags(const char *step, sayso_options *options, size_t n_texts, bool keeps_all)
{
    runner r = runner_new(step, options);
    uint64_t seed = 3;
    buf text = {0};
    for (size_t i = 0; i < n_texts; i++) {
        buf_clear(&text);
        random_text(&seed, tag_pieces, i ? 1 + random_below(&seed, 14) : 500, &text);
        runner_check_stream(r, buf_slice(&text), "words");
        const char *out = runner_run(r, buf_slice(&text)).at;
        for (size_t j = 4; keeps_all && j <= 10; j++)
            if (count_of(out, tag_pieces[j]) < count_of(buf_string(&text), tag_pieces[j]))
                fail_msg("%s: \"%s\" became \"%s\"", step, text.at, out);
    }
    buf_free(&text);
    runner_free(r);
}

static void tags_pass_through_in_any_chunking(void **state)
{
    (void)state;
    sayso_languages *languages;
    assert_ok(sayso_languages_new(&languages, NULL));
    const sayso_language_info *info;
    for (size_t i = 0; (info = sayso_languages_at(languages, i)); i++) {
        size_t n = strcmp(info->tag, "en") == 0 ? 3000 : 20;
        check_tags("fold", options_of("lang", info->tag, NULL), n, true);
        if (!strstr(info->steps, "speak"))
            continue;
        check_tags("speak", options_of("lang", info->tag, "asr", "true", NULL), n, true);
        check_tags("speak",
                   options_of("lang", info->tag, "sentences", "true", "max-sentence", "9",
                              "offsets", "true", NULL),
                   n, true);
        if (strstr(info->steps, "write"))
            check_tags("write", options_of("lang", info->tag, NULL), n, true);
    }
    sayso_languages_free(languages);
    file_write("tags.tsv", BYTES("noise\tdin\n[noise] 25\tloud\n<unk>.*?</s>\t\tprotect\n"));
    check_tags("speak", options_of("lexicon", "tags.tsv", NULL), 3000, false);
}

static void a_lone_letter_streams_alike(void **state)
{
    static const char *const pieces[] = {" ",    " ",  "A",   "A ", "AM",   "9", "plan ",
                                         "Plan", "is", "B",   ". ", "\n",   "+", "\"",
                                         "dog",  ",",  "FAA", "'s", "TEST", NULL};
    (void)state;
    check_streams(options_of("voice", "piper", "offsets", "true", NULL), pieces, 2000);
}

static void a_lexicon_in_markdown_streams_alike(void **state)
{
    static const char *const pieces[] = {" ", " ", "\n",  "*",  "**", "__", "init", "in", "C",
                                         "[", "]", "(a)", "67", "`",  "|",  "✅",    "x",  NULL};
    (void)state;
    file_write("marks.tsv", BYTES("__init__\tdunder\nC*\tsee star\nin x|\tbar\n✅\tyes\n"
                                  "\\*\\d+\tcode\tpattern\nx\\S+\tex\tpattern\n"));
    check_streams(options_of("markup", "markdown", "lexicon", "marks.tsv", "offsets", "true", NULL),
                  pieces, 3000);
}

static void markdown_past_its_limits_streams_alike(void **state)
{
    (void)state;
    static const char *const runs[][3] = {
        {"[", "é", "](b)"}, {"[a](", "é", ")"},    {"```\n", "é", "\n```\n1"},
        {"a", " ", "b"},    {"", "-", ""},         {"https://", "é", " a"},
        {"", "*", "a"},     {"😀", "\u200D😀", "a"}, {"<think>", "é", "</think>a"},
        {"$$", "x+", "$$"}, {"", "⭐", ""},         {"<b a='", "é", "'>"}};
    runner s = runner_new("speak", options_of("markup", "markdown", "offsets", "true", NULL));
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        buf text = {0};
        buf_add_string(&text, runs[i][0]);
        while (text.len < LIMIT_MARKDOWN_AHEAD_BYTES + 100)
            buf_add_string(&text, runs[i][1]);
        buf_add_string(&text, runs[i][2]);
        runner_check_stream(s, buf_slice(&text), "words");
        buf_free(&text);
    }
    runner_free(s);
}

static size_t count_lines(slice text)
{
    size_t n = 0;
    for (size_t i = 0; i < text.len; i++)
        n += text.at[i] == '\n';
    return n;
}

static void markdown_adds_no_lines_and_sentences_keep_their_length(void **state)
{
    (void)state;
    runner markdown = runner_new("speak", options_of("markup", "markdown", NULL));
    runner sentences =
        runner_new("speak", options_of("sentences", "true", "max-sentence", "15", NULL));
    uint64_t seed = 2;
    buf text = {0};
    for (size_t i = 0; i < 2000; i++) {
        buf_clear(&text);
        random_text(&seed, markdown_pieces, 30, &text);
        assert_true(count_lines(runner_run(markdown, buf_slice(&text))) <=
                    count_lines(buf_slice(&text)));
        slice rest = runner_run(sentences, buf_slice(&text));
        for (slice line; rest.len && slice_split(&rest, '\n', &line);) {
            size_t n_chars = 0;
            for (size_t pos = 0; pos < line.len; n_chars++)
                utf8_next(line.at, &pos);
            assert_in_range(n_chars, 1, 15);
        }
    }
    buf_free(&text);
    runner_free(markdown);
    runner_free(sentences);
}

static void ssml_comes_out_well_formed(void **state)
{
    (void)state;
    runner s =
        runner_new("speak", options_of("markup", "ssml", "keep-classes", "symbol,math", NULL));
    uint64_t seed = 3;
    buf text = {0};
    for (size_t i = 0; i < 2000; i++) {
        buf_clear(&text);
        buf_add_string(&text, "<?xml version='1.0'?>\n<speak>");
        random_text(&seed, ssml_pieces, 12, &text);
        buf_add_string(&text, "</speak>\n");
        slice spoken = runner_run(s, buf_slice(&text));
        XML_Parser parser = XML_ParserCreate(NULL);
        if (XML_Parse(parser, spoken.at, (int)spoken.len, true) != XML_STATUS_OK)
            fail_msg("%s became %s", buf_string(&text), spoken.at);
        XML_ParserFree(parser);
        if (i % 10 == 0)
            runner_check_stream(s, buf_slice(&text), "words");
    }
    buf_free(&text);
    runner_free(s);
}

static void assert_fed(runner s, const char *text, const char *expected)
{
    assert_ok(sayso_feed(s.result, text, strlen(text), NULL));
    assert_string_equal(sayso_result_text(s.result, NULL), expected);
}

static void only_what_may_change_is_held(void **state)
{
    (void)state;
    runner s = runner_new("speak", options_of("markup", "markdown", NULL));
    assert_fed(s, "We **paid t", "We paid ");
    assert_fed(s, "hem** $1", "them ");
    assert_fed(s, ",250.50", "");
    assert_fed(s, " yesterday, t",
               "one thousand two hundred fifty dollars and fifty cents yesterday, ");
    assert_fed(s, "hen\n```\ncode", "then\nCode block.\n");
    sayso_reset(s.result);
    assert_fed(s, "Sorry, g", "Sorry, ");
    runner_free(s);
}

static void *speak_in_two_languages(void *pipeline)
{
    static const char text[] = "<speak xml:lang='hi'>2 <s xml:lang='en'>2</s></speak>";
    sayso_result *result;
    bool ok = sayso_result_new(pipeline, &result, NULL) == SAYSO_OK &&
              sayso_run(result, text, strlen(text), NULL) == SAYSO_OK &&
              strstr(sayso_result_text(result, NULL), ">दो <s xml:lang='en'>two<");
    sayso_result_free(result);
    return ok ? pipeline : NULL;
}

static void threads_share_the_languages_that_ssml_opens(void **state)
{
    (void)state;
    runner s = runner_new("speak", options_of("markup", "ssml", "style", "and=yes", NULL));
    pthread_t threads[8];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, speak_in_two_languages, s.pipeline), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *outcome;
        pthread_join(threads[i], &outcome);
        assert_non_null(outcome);
    }
    runner_free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_chunking_gives_the_same_text_and_offsets),
        cmocka_unit_test(tags_pass_through_in_any_chunking),
        cmocka_unit_test(a_lone_letter_streams_alike),
        cmocka_unit_test(a_lexicon_in_markdown_streams_alike),
        cmocka_unit_test(markdown_past_its_limits_streams_alike),
        cmocka_unit_test(markdown_adds_no_lines_and_sentences_keep_their_length),
        cmocka_unit_test(ssml_comes_out_well_formed),
        cmocka_unit_test(only_what_may_change_is_held),
        cmocka_unit_test(threads_share_the_languages_that_ssml_opens)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
