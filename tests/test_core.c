/* The core by itself. This links libsayso-core.a and its three libraries and nothing else, not even
 * cmocka, so that it builds wherever the core does. It prints TAP. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sayso.h"

enum { MAX_TEXT_BYTES = 2048 };

typedef struct trial {
    const char *steps;
    const char *settings[4]; /* names and values in turn */
    const char *input;
    const char *expected; /* the output, or a part of the message */
    sayso_status status;
} trial;

static const trial trials[] = {
    {"speak", {0}, "It costs $5.", "It costs five dollars.", SAYSO_OK},
    {"speak", {"lang", "hi_IN"}, "₹25", "पच्चीस रुपए", SAYSO_OK},
    {"speak", {"pack", "hi.pack"}, "2", "दो", SAYSO_OK},
    {"speak", {"sentences", "true"}, "Take 2. Leave 3.", "Take two.\nLeave three.\n", SAYSO_OK},
    {"speak", {"asr", "true"}, "Élan, 2!", "élan two", SAYSO_OK},
    {"speak", {"markup", "markdown"}, "**2** &amp; 3", "two and three.", SAYSO_OK},
    {"speak",
     {"markup", "ssml"},
     "<speak><say-as interpret-as='ordinal'>3</say-as></speak>",
     "<speak>third</speak>",
     SAYSO_OK},
    {"speak",
     {"markup", "ssml"},
     "<s xml:lang=\"hi\">2</s>",
     "<s xml:lang=\"hi\">दो</s>",
     SAYSO_OK},
    {"speak",
     {"markup", "ssml"},
     "<s xml:lang='en-US'>2</s><s xml:lang='de'>2</s><s xml:lang='hi-Arab'>2</s>",
     "<s xml:lang='en-US'>two</s><s xml:lang='de'>2</s><s xml:lang='hi-Arab'>2</s>",
     SAYSO_OK},
    {"speak", {"emoji", "name"}, "a 😀", "a grin", SAYSO_OK},
    {"speak", {"lexicon", "mine"}, "SQL A-12", "sequel gate twelve", SAYSO_OK},
    {"write", {0}, "twenty one dollars and five cents", "$21.05", SAYSO_OK},
    {"write", {"lexicon", "mine"}, "sequel", "SQL", SAYSO_OK},
    {"readings", {"max-readings", "1"}, "$5", "{five dollars|...}", SAYSO_OK},
    {"check", {0}, "pay $5\tpay six dollars", "fixed\tpay five dollars", SAYSO_OK},
    {"number", {"form", "ordinal"}, "21", "twenty first", SAYSO_OK},
    {"clean", {"lang", "hi"}, "अा", "आ", SAYSO_OK},
    {"clean,fold", {"lang", "hi", "skip", "digits"}, "Ａ२", "a२", SAYSO_OK},
    {"graphemes", {"lang", "hi"}, "हिन्दी", "हि|न्दी", SAYSO_OK},
    {"speak", {"lang", "de"}, "", "no grammar for \"de\"", SAYSO_ERROR_LANGUAGE},
    {"speak", {"lang", "hi-Arab"}, "", "no grammar for \"hi-Arab\"", SAYSO_ERROR_LANGUAGE},
    {"speak", {"pack", "mine"}, "", "mine: not a pack", SAYSO_ERROR_FORMAT},
    {"speak", {"pack", "empty"}, "", "empty: not a pack", SAYSO_ERROR_FORMAT},
    {"speak", {"pack", "Makefile"}, "", "cannot read Makefile", SAYSO_ERROR_FILE},
    {"speak", {"lexicon", "latin-1"}, "", "latin-1:2: ", SAYSO_ERROR_ENCODING},
    {"scrub", {0}, "", "there is no step", SAYSO_ERROR_USAGE}};

static sayso_status add_pack(sayso_options *options, const char *name, sayso_error *error)
{
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s", PACK_DIR, name);
    FILE *file = fopen(path, "rb");
    long len = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *bytes = len > 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)len) : NULL;
    if (!bytes || !fread(bytes, (size_t)len, 1, file)) {
        printf("Bail out! cannot read %s\n", path);
        exit(1);
    }
    sayso_status status = sayso_options_add_file(options, name, bytes, (size_t)len, error);
    free(bytes);
    fclose(file);
    return status;
}

/* The options are gone before the pipeline runs. */
static sayso_status open_pipeline(const trial *t, sayso_pipeline **out, sayso_error *error)
{
    static const char *const packs[] = {"en.pack", "hi.pack", "hi.scripts", "und.scripts", NULL};
    static const char *const texts[][2] = {
        {"mine", "SQL\treplaced by the next"},
        {"mine", "\xEF\xBB\xBFSQL\tsequel\r\nA-(\\d+)\tgate $1\tpattern"},
        {"latin-1", "a\tb\rcaf\xE9\tcoffee\n"},
        {"en.emoji", "no tab\n😀\tgrin"},
        {"empty", ""},
        {NULL}};
    sayso_options *options;
    sayso_status status = sayso_options_new(&options, error);
    for (size_t i = 0; !status && packs[i]; i++)
        status = add_pack(options, packs[i], error);
    for (size_t i = 0; !status && texts[i][0]; i++)
        status =
            sayso_options_add_file(options, texts[i][0], texts[i][1], strlen(texts[i][1]), error);
    for (size_t i = 0; !status && i < 4 && t->settings[i]; i += 2)
        status = sayso_options_set(options, t->settings[i], t->settings[i + 1], error);
    if (!status)
        status = sayso_pipeline_new(t->steps, options, out, error);
    sayso_options_free(options);
    return status;
}

static void take_output(const sayso_result *result, char *text)
{
    size_t len = strlen(text);
    snprintf(text + len, MAX_TEXT_BYTES - len, "%s", sayso_result_text(result, NULL));
}

/* Runs the text whole, and then as a stream of single bytes. */
static bool passes(const trial *t)
{
    char whole[MAX_TEXT_BYTES] = "";
    char streamed[MAX_TEXT_BYTES] = "";
    sayso_error error = {0};
    sayso_pipeline *pipeline = NULL;
    sayso_result *result = NULL;
    sayso_status status = open_pipeline(t, &pipeline, &error);
    if (!status && !(status = sayso_result_new(pipeline, &result, &error)) &&
        !(status = sayso_run(result, t->input, strlen(t->input), &error)))
        take_output(result, whole);
    for (const char *at = t->input; !status && *at; at++)
        if (!(status = sayso_feed(result, at, 1, &error)))
            take_output(result, streamed);
    if (!status && !(status = sayso_flush(result, &error)))
        take_output(result, streamed);
    sayso_result_free(result);
    sayso_pipeline_free(pipeline);
    bool ok = status == t->status &&
              (status ? strstr(error.message, t->expected) != NULL
                      : strcmp(whole, t->expected) == 0 && strcmp(whole, streamed) == 0);
    if (!ok)
        printf("# whole \"%s\", streamed \"%s\", message \"%s\"\n", whole, streamed, error.message);
    return ok;
}

int main(void)
{
    int n_trials = sizeof trials / sizeof *trials;
    int n_failed = 0;
    printf("1..%d\n", n_trials);
    for (int i = 0; i < n_trials; i++) {
        bool ok = passes(&trials[i]);
        printf("%s %d - %s %s\n", ok ? "ok" : "not ok", i + 1, trials[i].steps, trials[i].input);
        n_failed += !ok;
    }
    return n_failed > 0;
}
