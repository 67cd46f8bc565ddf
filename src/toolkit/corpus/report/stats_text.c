/* The closing summary, and the report as JSON. */
#include "toolkit/corpus/json.h"
#include "toolkit/corpus/report/sample.h"
#include "toolkit/corpus/report/stats.h"

enum { REPORT_VERSION = 1, SUMMARY_CHANGES = 8 };

static const char *plural(size_t n)
{
    return n == 1 ? "" : "s";
}

static void add_rejects_summary(buf *out, const stats *s)
{
    for (reason why = REASON_ENCODING; why < N_REASONS; why++) {
        const stats_group *group = &s->rejects[why];
        if (!group->count)
            continue;
        buf_printf(out, "%10zu %-10s  first at ", group->count, reason_name(why));
        sample_add_visible(out, slice_of(group->examples->file));
        buf_printf(out, ":%zu%s", group->examples->line, group->examples->second.len ? ": " : "");
        sample_add_visible(out, extent_in(&s->texts, group->examples->second));
        buf_add_byte(out, '\n');
    }
}

void stats_add_summary(buf *out, const stats *s, const sayso_job *job, const char *rejects_name)
{
    const sayso_progress *t = &s->totals;
    buf_printf(out, "%zu row%s in, %zu out (%zu changed), %zu rejected\n", t->n_rows_in,
               plural(t->n_rows_in), t->n_rows_out, t->n_rows_changed, t->n_rejects);
    add_rejects_summary(out, s);
    if (t->n_rejects && !job->is_dry)
        buf_printf(out, "The rejects are %s%s\n", rejects_name ? "in " : "beside each output, in ",
                   rejects_name ? rejects_name : "*.rejects");
    for (size_t i = 0; i < s->changes.n && i < SUMMARY_CHANGES; i++)
        buf_printf(out, "%s%s %zu", i ? ", " : "Commonest changes: ", s->changes.at[i].name,
                   s->changes.at[i].count);
    buf_add_string(out, s->changes.n ? "\n" : "");
    if (t->n_files > 1 || t->n_files_resumed || job->n_ignored) {
        buf_printf(out, "%zu file%s", t->n_files, plural(t->n_files));
        if (t->n_files_resumed)
            buf_printf(out, ", of which %zu finished earlier and skipped", t->n_files_resumed);
        if (job->n_ignored)
            buf_printf(out, "; %zu of other kinds not read", job->n_ignored);
        buf_add_byte(out, '\n');
    }
    if (job->is_dry)
        buf_add_string(out, "This was a dry run: no rows were written\n");
}

/* ---- JSON ---- */

static void add_member(buf *out, const char *key, slice value)
{
    buf_printf(out, "\"%s\": ", key);
    json_add_mended(out, value);
}

static void add_group(buf *out, const stats *s, const stats_group *group, const char *first,
                      const char *second)
{
    buf_printf(out, ", \"count\": %zu, \"examples\": [", group->count);
    for (size_t i = 0; i < group->n_examples; i++) {
        const stats_example *e = &group->examples[i];
        buf_add_string(out, i ? ", {" : "{");
        add_member(out, "file", slice_of(e->file));
        buf_printf(out, ", \"line\": %zu, ", e->line);
        add_member(out, first, extent_in(&s->texts, e->first));
        buf_add_string(out, ", ");
        add_member(out, second, extent_in(&s->texts, e->second));
        buf_add_byte(out, '}');
    }
    buf_add_string(out, "]}");
}

static void start_item(buf *out)
{
    buf_add_string(out, out->len && out->at[out->len - 1] == '[' ? "\n  {" : ",\n  {");
}

void stats_add_json(buf *out, const stats *s, const sayso_job *job)
{
    const sayso_progress *t = &s->totals;
    buf_printf(out, "{\"version\": %d, \"sayso\": \"%s\", ", REPORT_VERSION, SAYSO_VERSION);
    add_member(out, "steps", slice_of(job->steps));
    buf_printf(out,
               ",\n \"files\": %zu, \"files_resumed\": %zu, \"rows_in\": %zu, \"rows_out\": %zu, "
               "\"rows_changed\": %zu, \"rows_rejected\": %zu,\n \"changes\": [",
               t->n_files, t->n_files_resumed, t->n_rows_in, t->n_rows_out, t->n_rows_changed,
               t->n_rejects);
    VEC_EACH (group, s->changes) {
        start_item(out);
        buf_printf(out, "\"step\": \"%s\", ", group->step);
        add_member(out, "name", slice_of(group->name));
        add_group(out, s, group, "before", "after");
    }
    buf_add_string(out, "],\n \"rejects\": [");
    for (reason why = REASON_ENCODING; why < N_REASONS; why++) {
        if (!s->rejects[why].count)
            continue;
        start_item(out);
        add_member(out, "reason", slice_of(reason_name(why)));
        add_group(out, s, &s->rejects[why], "text", "detail");
    }
    buf_add_string(out, "],\n \"last_resort_tokens\": [");
    for (size_t i = 0; i < s->tokens.n && i < STATS_LISTED_TOKENS; i++) {
        start_item(out);
        add_member(out, "token", s->tokens.at[i].text);
        buf_printf(out, ", \"count\": %zu}", s->tokens.at[i].count);
    }
    buf_add_string(out, "],\n \"characters\": [");
    buf character = {0};
    for (int32_t c = 0; s->characters && c < STATS_CODE_POINTS; c++) {
        if (!s->characters[c].before && !s->characters[c].after)
            continue;
        character.len = 0;
        buf_add_char(&character, c);
        start_item(out);
        add_member(out, "character", buf_slice(&character));
        buf_printf(out, ", \"code\": \"U+%04X\", \"before\": %zu, \"after\": %zu}", (unsigned)c,
                   s->characters[c].before, s->characters[c].after);
    }
    buf_add_string(out, "]}\n");
    out->failed |= character.failed;
    buf_free(&character);
}
