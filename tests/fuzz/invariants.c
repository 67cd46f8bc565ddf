/* What always holds of a pipeline's result. */
#include <stdlib.h>
#include <utf8proc.h>

#include "core/text/utf8.h"
#include "fuzz/fuzz.h"

static bool is_boundary(slice text, size_t pos)
{
    return pos == text.len || (pos < text.len && !utf8_is_trail(text.at[pos]));
}

static slice output_of(const sayso_result *result)
{
    slice output;
    output.at = sayso_result_text(result, &output.len);
    return output;
}

void check_spans(const sayso_result *result, slice text)
{
    slice output = output_of(result);
    bool is_valid = is_utf8(text);
    size_t last_start = 0;
    for (size_t i = 0; i < sayso_result_n_spans(result); i++) {
        const sayso_span *s = sayso_result_span(result, i);
        if (s->in_start < last_start || s->in_start > s->in_end || s->in_end > text.len ||
            (is_valid && (!is_boundary(text, s->in_start) || !is_boundary(text, s->in_end))) ||
            s->out_start > s->out_end || !is_boundary(output, s->out_start) ||
            !is_boundary(output, s->out_end))
            broken("a span of %s is out of place\n%zu-%zu of %zu, %zu-%zu of %zu", s->step,
                   s->in_start, s->in_end, text.len, s->out_start, s->out_end, output.len);
        last_start = s->in_start;
        expect_utf8("a class", slice_of(s->class_name));
        expect_utf8("a rule's name", slice_of(s->rule ? s->rule : ""));
        if (s->details)
            expect_json("a span's details", slice_of(s->details));
    }
}

static slice run_again(sayso_result *result, slice text)
{
    sayso_error error;
    if (sayso_run(result, text.at, text.len, &error) != SAYSO_OK)
        broken("a second run fails\n%s", error.message);
    return output_of(result);
}

/* Feeds the text in pieces, whose lengths the text itself chooses. */
static sayso_status stream(sayso_result *result, slice text, buf *joined, sayso_error *error)
{
    uint64_t seed = slice_hash(text);
    size_t most = (size_t[]){1, 1, 4, 16, 100}[draw_below(&seed, 5)] + text.len / 256;
    sayso_status status = SAYSO_OK;
    for (size_t pos = 0, n = 1; n && status == SAYSO_OK; pos += n) {
        n = 1 + draw_below(&seed, most);
        n = n < text.len - pos ? n : text.len - pos;
        status = n ? sayso_feed(result, text.at + pos, n, error) : sayso_flush(result, error);
        expect_utf8("a piece of a stream", output_of(result));
        buf_add(joined, output_of(result).at, output_of(result).len);
    }
    return status;
}

/* A damaged pack need only be harmless. */
static void check_stream(const fuzz_case *c, sayso_result *result, slice text, slice output)
{
    buf joined = {0};
    sayso_error error;
    sayso_status status = stream(result, text, &joined, &error);
    if (strcmp(c->command, "run") != 0 ||
        !(case_value(c, "pack") || case_value(c, "script-pack"))) {
        if (status != SAYSO_OK)
            broken("only a stream fails\n%s", error.message);
        expect_same("a stream gives other bytes", output, buf_slice(&joined));
    }
    buf_free(&joined);
}

static void check_normal_form(sayso_result *result, slice text, slice output)
{
    expect_same("a second pass changes more", output, run_again(result, output));
    uint8_t *nfd;
    utf8proc_ssize_t len = utf8proc_map((const uint8_t *)text.at, (utf8proc_ssize_t)text.len, &nfd,
                                        UTF8PROC_STABLE | UTF8PROC_DECOMPOSE);
    if (len >= 0)
        expect_same("NFD gives another result", output,
                    run_again(result, (slice){(const char *)nfd, (size_t)len}));
    free(nfd);
}

static void check_no_digit(slice output)
{
    for (size_t pos = 0; pos < output.len;)
        if (utf8proc_category(utf8_next(output.at, &pos)) == UTF8PROC_CATEGORY_ND)
            broken("speak leaves a digit\n%.*s", (int)output.len, output.at);
}

static void check_is_reading(attempt *a, slice text, slice spoken)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.at[i] == '\t' || text.at[i] == '\n' || text.at[i] == '\r')
            return;
    sayso_pipeline *pipeline;
    sayso_result *result;
    if (sayso_pipeline_new("check", a->options, &pipeline, NULL) != SAYSO_OK ||
        sayso_result_new(pipeline, &result, NULL) != SAYSO_OK)
        broken("speak opens, and check does not");
    buf pair = {0};
    buf_add(&pair, text.at, text.len);
    buf_add_byte(&pair, '\t');
    buf_add(&pair, spoken.at, spoken.len);
    slice answer = run_again(result, buf_slice(&pair));
    if (strncmp(answer.at, "ok\t", 3) != 0)
        broken("check refuses what speak said\n%s\n%s", buf_string(&pair), answer.at);
    buf_free(&pair);
    sayso_result_free(result);
    sayso_pipeline_free(pipeline);
}

/* Nothing is declared, so the output can stand inside an element. */
static bool is_bare_xml(slice text)
{
    return !memmem(text.at, text.len, "<?", 2) && !memmem(text.at, text.len, "<!DOCTYPE", 9);
}

/* With the built-in rules, and no option but the language. */
static bool is_standard(const fuzz_case *c)
{
    for (size_t i = 0; i < c->n_settings; i++)
        if (strcmp(c->settings[i].name, "lang") != 0 && strcmp(c->settings[i].name, "steps") != 0 &&
            option_named(c->settings[i].name))
            return false;
    return strcmp(c->command, "run") == 0;
}

void check_invariants(attempt *a, const char *steps, const sayso_pipeline *pipeline, slice text,
                      slice output)
{
    sayso_result *result;
    if (sayso_result_new(pipeline, &result, NULL) != SAYSO_OK)
        broken("there is no second result");
    bool speaks = strcmp(steps, "speak") == 0;
    check_stream(a->c, result, text, output);
    if (speaks && case_is(a->c, "markup", "ssml") && is_bare_xml(output))
        expect_xml_content("SSML", output);
    if (is_standard(a->c) && (strcmp(steps, "clean") == 0 || strcmp(steps, "fold") == 0))
        check_normal_form(result, text, output);
    if (is_standard(a->c) && speaks) {
        check_no_digit(output);
        check_is_reading(a, text, output);
    }
    sayso_result_free(result);
}
