/* Every call of sayso.h, with each allocation refused in turn, those of other libraries included.
 * A call gives SAYSO_ERROR_MEMORY or what it gives with memory to spare; an object that has failed
 * can be used again; a file is as it was or else whole; and no descriptor stays open. ASan finds
 * the leaks. */
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/host/host.h"
#include "core/pack/squeeze.h"
#include "core/script/script.h"
#include "core/text/options.h"
#include "support/alloc.h"
#include "support/unit.h"
#include "toolkit/io/compression.h"

enum { MAX_OUTPUTS = 8, SEEN_BYTES = 1 << 18, MAX_DESCRIPTORS = 64 };

typedef struct attempt attempt;

typedef struct trial {
    const char *name;
    sayso_status (*make_calls)(attempt *a);
    const char *what;          /* the steps, or the kind of report or model */
    const char *options;       /* "name=value name=value" */
    const char *input, *other; /* texts, or the names of files */
} trial;

/* One run of a trial. */
struct attempt {
    const trial *trial;
    sayso_options *options;
    sayso_error error;
    buf seen; /* what the calls gave. It has its room beforehand, so that it never allocates. */
};

#define OLD_CONTENT "as it was\n"
#define MONEY "Dr. Lee paid $21.05 at a.com/1 on March 3, 2024."
#define REFERENCE "Café [noise] don't pay $15 { a / b } note book"
#define HYPOTHESIS "um cafe do not pay 50 b notebook"

/* Only one allocation is refused, so a second try must succeed. */
#define TRY_TWICE(call)                                                                            \
    do {                                                                                           \
        sayso_status first = (call);                                                               \
        assert_ok(first == SAYSO_ERROR_MEMORY ? (call) : first);                                   \
    } while (0)

/* ---- The calls ---- */

static void see_result(attempt *a, const sayso_result *result)
{
    buf_add(&a->seen, result_slice(result).at, result_slice(result).len);
    for (size_t i = 0; i < sayso_result_n_spans(result); i++)
        span_describe(sayso_result_span(result, i), &a->seen);
}

static sayso_status see_string(attempt *a, sayso_status status, char *const *text)
{
    assert_true((status == SAYSO_OK) == (*text != NULL));
    buf_add_string(&a->seen, *text ? *text : "");
    sayso_string_free(*text);
    return status;
}

static sayso_status stream(attempt *a, sayso_result *result)
{
    sayso_status status = SAYSO_OK;
    a->seen.len = 0;
    for (const char *at = a->trial->input; *at && status == SAYSO_OK; at++) {
        status = sayso_feed(result, at, 1, &a->error);
        see_result(a, result);
    }
    if (status == SAYSO_OK && (status = sayso_flush(result, &a->error)) == SAYSO_OK)
        see_result(a, result);
    return status;
}

static sayso_status run_steps(attempt *a)
{
    sayso_pipeline *pipeline;
    sayso_result *result = NULL;
    sayso_status status = sayso_pipeline_new(a->trial->what, a->options, &pipeline, &a->error);
    assert_true((status == SAYSO_OK) == (pipeline != NULL));
    if (status == SAYSO_OK &&
        (status = sayso_result_new(pipeline, &result, &a->error)) == SAYSO_OK) {
        TRY_TWICE(stream(a, result));
        TRY_TWICE(sayso_run(result, a->trial->input, strlen(a->trial->input), NULL));
        see_result(a, result);
    }
    sayso_result_free(result);
    sayso_pipeline_free(pipeline);
    return status;
}

static sayso_status run_with_added_file(attempt *a)
{
    const char *text = a->trial->other;
    sayso_options *options;
    sayso_status status = options_copy(a->options, &options, &a->error);
    if (status == SAYSO_OK)
        status = sayso_options_add_file(options, "added", text, strlen(text), &a->error);
    sayso_options *own = a->options;
    a->options = options;
    if (status == SAYSO_OK)
        status = run_steps(a);
    a->options = own;
    sayso_options_free(options);
    return status;
}

static sayso_status finish_job(attempt *a, sayso_status status, sayso_job *job)
{
    const char *text = a->trial->other;
    assert_true((status == SAYSO_OK) == (job != NULL));
    if (status == SAYSO_OK)
        status = sayso_job_add_file(job, a->trial->input, &a->error);
    if (status == SAYSO_OK && text)
        status = sayso_job_add_text(job, text, strlen(text), &a->error);
    if (status == SAYSO_OK)
        status = sayso_job_run(job, &a->error);
    sayso_job_free(job);
    return status;
}

static sayso_status run_job(attempt *a)
{
    sayso_job *job;
    sayso_status status = sayso_job_new(a->trial->what, a->options, &job, &a->error);
    return finish_job(a, status, job);
}

static void see_progress(const sayso_progress *p, void *context)
{
    attempt *a = context;
    a->seen.len = 0;
    buf_printf(&a->seen, "%zu %zu %zu %zu", p->n_files, p->n_rows_in, p->n_rows_out, p->n_rejects);
}

static sayso_status run_corpus(attempt *a)
{
    sayso_job *job;
    sayso_status status = sayso_job_new_corpus(a->trial->what, a->options, &job, &a->error);
    if (status == SAYSO_OK)
        sayso_job_watch(job, see_progress, a);
    return finish_job(a, status, job);
}

static sayso_status read_lines(attempt *a)
{
    sayso_reader *reader;
    sayso_status status = sayso_reader_open(a->trial->input, a->options, &reader, &a->error);
    for (slice line = {"", 0}; status == SAYSO_OK && line.at;) {
        buf_printf(&a->seen, "%s\n", line.at);
        status = sayso_reader_next(reader, &line.at, &line.len, &a->error);
    }
    sayso_reader_free(reader);
    return status;
}

static sayso_status spell_number(attempt *a)
{
    char *text;
    sayso_status status = see_string(a, sayso_number_forms(a->options, &text, &a->error), &text);
    if (status == SAYSO_OK)
        status = see_string(a, sayso_number_forms_json(a->options, &text, &a->error), &text);
    if (status != SAYSO_OK)
        return status;
    return see_string(a, sayso_number_spell(a->options, a->trial->input, &text, &a->error), &text);
}

static sayso_status list_languages(attempt *a)
{
    sayso_languages *languages;
    sayso_status status = sayso_languages_new(&languages, &a->error);
    const sayso_language_info *l;
    for (size_t i = 0; status == SAYSO_OK && (l = sayso_languages_at(languages, i)); i++)
        buf_printf(&a->seen, "%s %s %s %s %s\n", l->tag, l->name, l->steps, l->classes, l->styles);
    sayso_languages_free(languages);
    return status;
}

static sayso_status train(attempt *a)
{
    char *report;
    return see_string(a, sayso_train(a->trial->what, a->options, &report, &a->error), &report);
}

static sayso_status evaluate_match(attempt *a)
{
    char *report;
    return see_string(a, sayso_match_evaluate(a->options, &report, &a->error), &report);
}

static sayso_text text_of(const char *string)
{
    return (sayso_text){string, strlen(string)};
}

static sayso_status compare(attempt *a)
{
    sayso_scorer *scorer;
    sayso_counts total = {0};
    sayso_text references[] = {text_of(a->trial->input), text_of("another")};
    sayso_status status = sayso_scorer_new(a->options, &scorer, &a->error);
    if (status != SAYSO_OK)
        return status;
    TRY_TWICE(sayso_scorer_compare(scorer, references, COUNT_OF(references),
                                   text_of(a->trial->other), &total, NULL));
    buf_add(&a->seen, &total, sizeof total);
    buf_add_string(&a->seen, sayso_scorer_signature(scorer));
    const sayso_edit *e;
    for (size_t i = 0; (e = sayso_scorer_edit(scorer, i)); i++)
        buf_printf(&a->seen, "%c %.*s %s\n", e->kind, (int)e->reference.len_bytes,
                   e->reference.text, e->class_name);
    sayso_text normal;
    TRY_TWICE(
        sayso_scorer_normalize(scorer, text_of(REFERENCE HYPOTHESIS REFERENCE), &normal, NULL));
    buf_add(&a->seen, normal.text, normal.len_bytes);
    sayso_scorer_free(scorer);
    return status;
}

static sayso_status report_on(attempt *a, sayso_evaluation *e)
{
    char *report;
    bool passed;
    if (!a->trial->what)
        return sayso_evaluation_write(e, &a->error);
    if (strcmp(a->trial->what, "audit") == 0)
        return see_string(a, sayso_evaluation_audit(e, &report, &passed, &a->error), &report);
    return see_string(a, sayso_evaluation_report(e, a->trial->what, &report, &a->error), &report);
}

static sayso_status evaluate_texts(attempt *a)
{
    sayso_evaluation *e;
    sayso_text reference = text_of(a->trial->input);
    sayso_text hypothesis = text_of(a->trial->other);
    sayso_status status = sayso_evaluation_new(a->options, &e, &a->error);
    if (status == SAYSO_OK) {
        TRY_TWICE(sayso_evaluation_add(e, "u1", "ann", &reference, 1, &hypothesis, 1, NULL));
        TRY_TWICE(sayso_evaluation_add(e, NULL, NULL, &hypothesis, 1, &reference, 1, NULL));
        TRY_TWICE(report_on(a, e));
    }
    sayso_evaluation_free(e);
    return status;
}

static sayso_status evaluate_files(attempt *a)
{
    sayso_evaluation *e;
    const trial *t = a->trial;
    sayso_status status = sayso_evaluation_new(a->options, &e, &a->error);
    if (status == SAYSO_OK) {
        TRY_TWICE(
            sayso_evaluation_read(e, t->input, t->other ? &t->other : NULL, !!t->other, NULL));
        status = report_on(a, e);
    }
    sayso_evaluation_free(e);
    return status;
}

/* ---- What is checked after each run ---- */

typedef struct series {
    attempt attempt;
    buf expected;
    glob_t outputs; /* the files in out/ after a run with memory to spare */
    buf contents[MAX_OUTPUTS];
} series;

static size_t count_descriptors(void)
{
    size_t n = 0;
    for (int fd = 0; fd < MAX_DESCRIPTORS; fd++)
        n += fcntl(fd, F_GETFD) >= 0;
    return n;
}

static void list_outputs(glob_t *files)
{
    (void)glob("out/*", 0, NULL, files);
    (void)glob("out/.[!.]*", GLOB_APPEND, NULL, files);
    assert_in_range(files->gl_pathc, 0, MAX_OUTPUTS);
}

static sayso_status run_attempt(series *s)
{
    attempt *a = &s->attempt;
    a->seen.len = 0;
    a->error.status = SAYSO_OK;
    sayso_status status = sayso_options_new(&a->options, &a->error);
    char name[32];
    char value[32];
    int len = 0;
    for (const char *at = a->trial->options;
         status == SAYSO_OK && sscanf(at, " %31[^=]=%31s%n", name, value, &len) == 2; at += len)
        status = sayso_options_set(a->options, name, value, &a->error);
    if (status == SAYSO_OK)
        status = a->trial->make_calls(a);
    sayso_options_free(a->options);
    return status;
}

static sayso_status run_and_check(void *context)
{
    series *s = context;
    size_t n_descriptors = count_descriptors();
    sayso_status status = run_attempt(s);
    alloc_allow();
    if (status != SAYSO_OK && status != SAYSO_ERROR_MEMORY)
        print_error("%s\n", s->attempt.error.message);
    if (status == SAYSO_OK)
        assert_slice_equal(buf_slice(&s->attempt.seen), buf_slice(&s->expected));
    else
        assert_int_equal(s->attempt.error.status, status);
    assert_int_equal(count_descriptors(), n_descriptors);

    glob_t files = {0};
    list_outputs(&files);
    assert_int_equal(files.gl_pathc, s->outputs.gl_pathc);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        buf content = {0};
        file_read(files.gl_pathv[i], &content);
        if (status == SAYSO_OK || !slice_equals(buf_slice(&content), BYTES(OLD_CONTENT))) {
            assert_slice_equal(buf_slice(&content), buf_slice(&s->contents[i]));
            file_write(files.gl_pathv[i], BYTES(OLD_CONTENT));
        }
        buf_free(&content);
    }
    globfree(&files);
    return status;
}

/* The first run also loads what ICU keeps for good, where it would remember a failure too. */
static void try_each_allocation(void **state)
{
    series s = {.attempt = {.trial = *state}};
    assert_true(buf_reserve(&s.attempt.seen, SEEN_BYTES));
    if (run_attempt(&s) != SAYSO_OK)
        fail_msg("%s", s.attempt.error.message);
    buf_add(&s.expected, s.attempt.seen.at, s.attempt.seen.len);
    list_outputs(&s.outputs);
    assert_true(s.expected.len < SEEN_BYTES && (s.expected.len || s.outputs.gl_pathc));
    for (size_t i = 0; i < s.outputs.gl_pathc; i++) {
        file_read(s.outputs.gl_pathv[i], &s.contents[i]);
        file_write(s.outputs.gl_pathv[i], BYTES(OLD_CONTENT));
    }
    alloc_refuse_each(run_and_check, &s);
    for (size_t i = 0; i < s.outputs.gl_pathc; i++) {
        assert_int_equal(unlink(s.outputs.gl_pathv[i]), 0);
        buf_free(&s.contents[i]);
    }
    globfree(&s.outputs);
    buf_free(&s.expected);
    buf_free(&s.attempt.seen);
}

/* ---- The trials ---- */

/* None has Chinese or Thai for ICU's dictionaries to split, since that code ignores a failure. */
static const trial trials[] = {
    {"speak and write", run_steps, "speak,write", "keep-classes=date", MONEY, NULL},
    {"dictation", run_steps, "write", "dictation=true drop-fillers=true expect=code",
     "Um, b two comma ten new line", NULL},
    {"a ctm", run_job, "write", "output=out/a", "w.ctm", NULL},
    {"Whisper's JSON", run_job, "write", "output=out/a", "w.json", NULL},
    {"explain", run_steps, "explain", "style=and=yes", "St. 5 kg", NULL},
    {"readings", run_steps, "readings", "", "Café {105} or $2.", NULL},
    {"a lattice", run_steps, "readings", "fst=true", "Café 105 or $2.", NULL},
    {"check", run_steps, "check", "", "Café 105 or $2.\tcafé one hundred and six\tor 2", NULL},
    {"number", run_steps, "number", "form=ordinal", "105\n٣", NULL},
    {"scripts", run_steps, "clean,fold,graphemes", "lang=bn", "E\u0301, কে\u09C7 র্ত্রী", NULL},
    {"Unicode's clusters", run_steps, "graphemes", "unicode=true", "e\u0301🇱🇹", NULL},
    {"scrub", run_steps, "scrub", "straight-quotes=true", "<b>CafÃ©</b> &amp; “bar”", NULL},
    {"Markdown", run_steps, "speak", "markup=markdown emoji=name sentences=true asr=true",
     "# 2\n**3** [a](b) 😀 $x^2$. | a | 1 |\n```\nc\n```\nwww.a.com", NULL},
    {"Markdown's words", run_steps, "speak", "markup=markdown",
     "- [x] ~~$5~~ $3 ★★☆ ❌ A [1].\n\n$\\frac{1}{2} + \\sqrt[3]{0.5 x^n} = f(12)$", NULL},
    {"SSML", run_steps, "speak", "markup=ssml offsets=true",
     "<speak><s xml:lang='hi'>2</s> <sub alias='x'>y</sub> <say-as "
     "interpret-as='ordinal'>3</say-as></speak>\n4 &amp; <b/>",
     NULL},
    {"SSML's formats", run_steps, "speak", "markup=ssml",
     "<say-as interpret-as='date' format='my'>3/24</say-as> "
     "<say-as interpret-as='cardinal' format=','>1,5</say-as> <say-as "
     "interpret-as='duration'>5:30</say-as> <say-as interpret-as='time'>soon</say-as> <say-as "
     "interpret-as='digits'>1.5</say-as>",
     NULL},
    {"a lexicon", run_steps, "speak,write", "lexicon=lexicon.tsv", "Café A-12 (3) km", NULL},
    {"a lexicon in Markdown", run_steps, "speak", "markup=markdown lexicon=lexicon.tsv", "*km* (3)",
     NULL},
    {"spelled letters", run_steps, "speak", "", "9 AM, FAA", NULL},
    {"a voice's own forms", run_steps, "speak", "voice=piper markup=ssml lexicon=voice.tsv",
     "FAA x1", NULL},
    {"a lexicon's readings", run_steps, "readings", "lexicon=lexicon.tsv", "A-12 km", NULL},
    {"a lexicon as bytes", run_with_added_file, "speak", "lexicon=added", "km", "km\tclicks"},
    {"packs from files", run_steps, "speak", "pack=de.pack script-pack=und.scripts", "12 ﬁ", NULL},
    {"respell", run_steps, "respell", "model=respell.model protect=r protect-file=words.txt",
     "u r talkin in the gar den", NULL},
    {"transliterate", run_steps, "transliterate", "lang=mr to=Taml", "भारत १२", NULL},
    {"transliterate from Latin", run_steps, "transliterate", "lang=ml from=Latn", "Avan", NULL},
    {"misspell", run_steps, "misspell", "lang=ckb from=fa", "ڕۆژێک", NULL},
    {"match", run_steps, "match", "model=match.model top=2", "Hauliers\tbread", NULL},
    {"parse", run_steps, "parse", "model=go.lexicon", "Run 25 west\nfly", NULL},
    {"parse, explained", run_steps, "parse", "model=go.lexicon explain=true", "go 2", NULL},
    {"a job on text", run_job, "speak", "output=out/a json=true", "a.txt", "and 4"},
    {"gzip to zstd", run_job, "fold", "output=out/a.zst", "a.txt.gz", NULL},
    {"xz to bzip2", run_job, "fold", "output=out/a.bz2", "a.txt.xz", NULL},
    {"bzip2 to xz", run_job, "fold", "output=out/a.xz", "a.txt.bz2", NULL},
    {"zstd to gzip", run_job, "fold", "output=out/a.gz", "a.txt.zst", NULL},
    {"JSON Lines", run_job, "fold", "output=out/a into=new", "a.jsonl", NULL},
    {"CSV", run_job, "fold", "output=out/a lang-field=lang", "in/a.csv", NULL},
    {"TSV", run_job, "fold", "output=out/a json=true", "a.tsv", NULL},
    {"Kaldi", run_job, "fold", "output=out/a format=kaldi", "text", NULL},
    {"SRT", run_job, "fold", "output=out/a", "a.srt", NULL},
    {"WebVTT", run_job, "fold", "output=out/a", "a.vtt", NULL},
    {"CoNLL", run_job, "respell", "output=out/a format=conll model=respell.model", "a.txt", NULL},
    {"an inventory", run_job, "graphemes", "output=out/a inventory=true", "a.txt", NULL},
    {"a check of encoding", run_job, "clean", "output=out/a check=true", "a.txt", NULL},
    {"a folder", run_corpus, "scrub", "output=out rejects=out/bad.gz dedupe=true", "in", NULL},
    {"filters", run_corpus, "fold", "output=out/a lang-field=lang min-script=1 alphabet=[a-zé]",
     "in/a.csv", NULL},
    {"a reader", read_lines, NULL, "", "a.txt.gz", NULL},
    {"a legacy encoding", read_lines, NULL, "encoding=shift_jis", "sjis.txt", NULL},
    {"a number", spell_number, NULL, "lang=lt form=ordinal,gen,f", "21", NULL},
    {"languages", list_languages, NULL, "", NULL, NULL},
    {"training match", train, "match",
     "taxonomy=jobs.tsv pairs=job-pairs.tsv stop-words=words.txt output=out/m", NULL, NULL},
    {"training respell", train, "respell",
     "pairs=few.tsv words=words.txt standard=words.txt from=en letters=letters.tsv output=out/m",
     NULL, NULL},
    {"evaluating match", evaluate_match, NULL, "model=match.model gold=job-pairs.tsv", NULL, NULL},
    {"a scorer", compare, NULL, "metrics=all", REFERENCE, HYPOTHESIS},
    {"errors in graphemes", compare, NULL, "characters=graphemes", "কে র্ত্রী", "কো"},
    {"a page", evaluate_texts, "html", "bootstrap=5", REFERENCE, HYPOTHESIS},
    {"Whisper's rules", evaluate_texts, "table", "normalize=whisper alignments=true", REFERENCE,
     HYPOTHESIS},
    {"an audit", evaluate_texts, "audit", "", REFERENCE, HYPOTHESIS},
    {"stm and ctm", evaluate_files, "json", "normalize=none equivalents=e.tsv,e.glm by=speaker",
     "r.stm", "h.ctm"},
    {"a meeting", evaluate_files, "json", "normalize=none metrics=wer,cpwer,tcpwer", "m.json",
     "m.stm"},
    {"terms and marks", evaluate_texts, "json",
     "distinguish=spellings,compounds,tags terms=words.txt metrics=punctuation,case", REFERENCE,
     HYPOTHESIS},
    {"trn and Kaldi", evaluate_files, "utterances",
     "normalize=none hyp-format=kaldi references=r.trn", "r.trn", "text"},
    {"nlp and Whisper's JSON", evaluate_files, "json", "normalize=none", "r.nlp", "h.json"},
    {"folders", evaluate_files, "table", "normalize=none", "refs", "refs"},
    {"a manifest", evaluate_files, NULL, "normalize=none output=out/a utterances=out/b", "a.jsonl",
     NULL}};

static const char *const files[][2] = {
    {"a.txt", "One 2\nCafé\n"},
    {"a.jsonl", "{\"text\":\"\\u00c9 1\",\"pred_text\":\"e\",\"x\":[{}]}\n"},
    {"m.json",
     "[{\"session_id\":1,\"speaker\":1,\"words\":\"a b\",\"start_time\":0,\"end_time\":2},"
     "{\"session_id\":1,\"speaker\":2,\"words\":\"c\",\"start_time\":1,\"end_time\":2}]"},
    {"m.stm", "1 A x 0 3 a c d b\n"},
    {"a.tsv", "id\ttext\n1\tA\n"},
    {"text", "u1 A b\n"},
    {"a.srt", "1\n00:00:01,000 --> 00:00:02,000\n<i>One</i>\nTwo\n"},
    {"a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Al>R&amp;D\n"},
    {"sjis.txt", "\x94\x4C\n"},
    {"in/a.csv", "text,lang\nCafÃ©,fr\n\"Да, b\",ru\n<b>café</b>,\nAb,en-GB\nДа,fr\n"},
    {"in/b.jsonl", "{\"text\":\"café\"}\n{\"text\":\"b\"}\n{\"text\" 1}\n[]\n"},
    {"lexicon.tsv", "Cafe\u0301\tcoffee\nkm\tclicks\nkm\tkay\nA-(\\d+)\tgate $1\tpattern\n"
                    "\\(.\\)\t\tprotect\n"},
    {"voice.tsv", "x(.)\t<sub alias='$1'/>\tpattern verbatim\n"},
    {"pairs.tsv", "u r walkin\tyou are walking\nin the gar den\tin the garden\n"
                  "u r singin\tyou are singing\nthe gar den\tthe garden\n"},
    {"few.tsv", "a b\tab\nxa\txe\n"},
    {"words.txt", "xe\n"},
    {"letters.tsv", "en\te\ta\n"},
    {"jobs.tsv", "a\tbaker\tbread\nb\tlorry driver\t\nb\ttruck driver\t\n"},
    {"job-pairs.tsv", "haulier\tb\n"},
    {"go.lexicon", "version 1\nlayer words\nGO = go | run[s]\n<n> = @cardinal\n<to> = @text\n"
                   "layer sizes\n<far> = <n> -> <n> m\nlayer commands\ngo = GO <far> [<to>]\n"},
    {"r.stm", "f a ann 0 2 { x / y } z\nf a bob 2 4 p q\n"},
    {"h.ctm", "f a 0 1 y\nf a 3 1 q\n"},
    {"w.ctm", "f a 0 1 ten\nf a 1 1 percent\n"},
    {"w.json", "{\"text\":\"ten\",\"words\":[{\"word\":\"ten\"},{\"word\":\"percent\"}]}\n"},
    {"e.tsv", "p q\tq\n"},
    {"e.glm", ";; rules\nx => { x / w } / [ ] __ [ ]\n"},
    {"r.trn", "a (b) c (u1)\n"},
    {"r.nlp", "token|speaker|ts|endTs|punctuation|case|tags|wer_tags\nHi|0||||UC|[]|[]\n"},
    {"h.json",
     "{\n\"text\": \"hi there, a long \\u00e9 text\",\n\"segments\": [{\"start\": 0.5}]}\n"},
    {"refs/1.txt", "a b\n"},
    {"refs/2.txt", "c\n"}};

static void write_compressed(const char *path, compression kind)
{
    codec c;
    buf packed = {0};
    assert_true(codec_open(&c, kind, true) && codec_compress(&c, BYTES("One\n"), true, &packed));
    file_write(path, buf_slice(&packed));
    codec_close(&c);
    buf_free(&packed);
}

static void train_model(const char *kind, sayso_options *options)
{
    assert_ok(sayso_train(kind, options, NULL, NULL));
    sayso_options_free(options);
}

static void write_builtin(const char *path, const pack_builtin *builtin)
{
    const pack_header *whole = host_whole_pack(builtin->bytes);
    buf bytes = {0};
    squeeze_pack(whole, &bytes);
    file_write(path, buf_slice(&bytes));
    buf_free(&bytes);
}

/* A group's state would take the place of each test's own. */
static void *folder;

static int remove_files(void **state)
{
    (void)state;
    return scratch_leave(&folder);
}

static int write_files(void **state)
{
    (void)state;
    if (scratch_enter(&folder) || mkdir("in", S_IRWXU) || mkdir("out", S_IRWXU) ||
        mkdir("refs", S_IRWXU))
        return -1;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        file_write(files[i][0], slice_of(files[i][1]));
    write_compressed("a.txt.gz", COMPRESSION_GZIP);
    write_compressed("a.txt.zst", COMPRESSION_ZSTD);
    write_compressed("a.txt.xz", COMPRESSION_XZ);
    write_compressed("a.txt.bz2", COMPRESSION_BZIP2);
    write_builtin("de.pack", pack_find_builtin("de"));
    write_builtin("und.scripts", script_builtins);
    train_model("respell", options_of("pairs", "pairs.tsv", "output", "respell.model", NULL));
    train_model("match", options_of("taxonomy", "jobs.tsv", "output", "match.model", NULL));
    return 0;
}

int main(int argc, char **argv)
{
    struct CMUnitTest tests[COUNT_OF(trials)];
    for (size_t i = 0; i < COUNT_OF(trials); i++)
        tests[i] = (struct CMUnitTest){trials[i].name, try_each_allocation,
                                       .initial_state = (void *)&trials[i]};
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, write_files, remove_files);
}
