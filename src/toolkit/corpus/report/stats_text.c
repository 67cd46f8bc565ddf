/* The closing summary, and the report as JSON. */
#include <stdio.h>

#include "core/text/json.h"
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

/* Ends the item of a list that it is part of. */
static void add_group(json_writer *j, const stats *s, const stats_group *group, const char *first,
                      const char *second)
{
    json_count(j, "count", group->count);
    json_open_array(j, "examples");
    for (size_t i = 0; i < group->n_examples; i++) {
        const stats_example *e = &group->examples[i];
        json_open_object(j, NULL);
        json_name(j, "file", e->file);
        json_count(j, "line", e->line);
        json_text(j, first, extent_in(&s->texts, e->first));
        json_text(j, second, extent_in(&s->texts, e->second));
        json_close(j);
    }
    json_close(j);
    json_close(j);
}

static void start_list(json_writer *j, const char *key)
{
    json_break_line(j);
    json_open_array(j, key);
}

static void start_item(json_writer *j)
{
    json_break_line(j);
    json_open_object(j, NULL);
}

static void add_characters(json_writer *j, const stats *s)
{
    buf character = {0};
    start_list(j, "characters");
    for (int32_t c = 0; s->characters && c < STATS_CODE_POINTS; c++) {
        if (!s->characters[c].before && !s->characters[c].after)
            continue;
        char code[sizeof "U+FFFFFFFF"];
        (void)snprintf(code, sizeof code, "U+%04X", (unsigned)c);
        character.len = 0;
        buf_add_char(&character, c);
        start_item(j);
        json_text(j, "character", buf_slice(&character));
        json_name(j, "code", code);
        json_count(j, "before", s->characters[c].before);
        json_count(j, "after", s->characters[c].after);
        json_close(j);
    }
    json_close(j);
    j->out->failed |= character.failed;
    buf_free(&character);
}

void stats_add_json(buf *out, const stats *s, const sayso_job *job)
{
    const sayso_progress *t = &s->totals;
    json_writer j = json_begin(out);
    j.is_spaced = true;
    json_count(&j, "version", REPORT_VERSION);
    json_name(&j, "sayso", SAYSO_VERSION);
    json_name(&j, "steps", job->steps);
    json_break_line(&j);
    json_count(&j, "files", t->n_files);
    json_count(&j, "files_resumed", t->n_files_resumed);
    json_count(&j, "rows_in", t->n_rows_in);
    json_count(&j, "rows_out", t->n_rows_out);
    json_count(&j, "rows_changed", t->n_rows_changed);
    json_count(&j, "rows_rejected", t->n_rejects);
    start_list(&j, "changes");
    VEC_EACH (group, s->changes) {
        start_item(&j);
        json_name(&j, "step", group->step);
        json_name(&j, "name", group->name);
        add_group(&j, s, group, "before", "after");
    }
    json_close(&j);
    start_list(&j, "rejects");
    for (reason why = REASON_ENCODING; why < N_REASONS; why++) {
        if (!s->rejects[why].count)
            continue;
        start_item(&j);
        json_name(&j, "reason", reason_name(why));
        add_group(&j, s, &s->rejects[why], "text", "detail");
    }
    json_close(&j);
    start_list(&j, "last_resort_tokens");
    for (size_t i = 0; i < s->tokens.n && i < STATS_LISTED_TOKENS; i++) {
        start_item(&j);
        json_text(&j, "token", s->tokens.at[i].text);
        json_count(&j, "count", s->tokens.at[i].count);
        json_close(&j);
    }
    json_close(&j);
    add_characters(&j, s);
    json_end_line(&j);
}
