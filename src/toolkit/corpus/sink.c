/* Writing what a job makes. */
#include "toolkit/corpus/sink.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "core/text/error.h"
#include "core/text/options.h"
#include "toolkit/corpus/report/sample.h"
#include "toolkit/formats/table.h"

enum { SAMPLED_CHANGES = 10, SAMPLED_REJECTS = 2 };

static bool wants_colour(const sayso_options *options)
{
    const char *refusal = getenv("NO_COLOR");
    if (!options_is(options, "color", "auto"))
        return options_is(options, "color", "always");
    return isatty(STDOUT_FILENO) && (!refusal || !*refusal);
}

static sayso_status open_output(sink *s, const char *path, audience who, sayso_error *error)
{
    const sayso_job *job = s->job;
    sayso_status status =
        output_open(&s->out, (destination){job->is_dry ? NULL : path, who}, error);
    if (status != SAYSO_OK || !job->is_corpus || job->is_dry)
        return status;
    output_sign(&s->out, job->recipe.signature);
    if (!s->mirrors && sayso_options_get(job->options, "rejects"))
        return SAYSO_OK;
    s->own_rejects.audience = who;
    s->clears_own_rejects = s->out.target.len > 0;
    return rejects_name(&s->own_rejects, s->out.target.len ? path : REJECTS_OF_PIPE, REJECTS_END,
                        error);
}

static sayso_status make_folders(const job_source *source, sayso_error *error)
{
    return output_make_folders((destination){source->target, source->folders}, error);
}

sayso_status sink_open(sink *s, sayso_job *job, sayso_error *error)
{
    const char *rejects_path = sayso_options_get(job->options, "rejects");
    const char *report_path = sayso_options_get(job->options, "report");
    s->job = job;
    s->report.job = job;
    s->asked_rejects.audience = job->audience;
    s->in_colour = job->is_dry && wants_colour(job->options);
    s->mirrors = job->sources.n && job->sources.at->target && !job->is_dry;
    s->is_idle = job->sources.n && !job->sources.at->target && job->sources.at->is_finished;
    s->stats.totals.n_files = job->sources.n;
    VEC_EACH (source, job->sources)
        if (!source->is_finished || job->filters.dedupes)
            s->stats.totals.n_bytes += source->size_bytes;
    if (s->is_idle)
        return SAYSO_OK;

    sayso_status status = s->mirrors ? make_folders(job->sources.at, error)
                                     : open_output(s, sayso_options_get(job->options, "output"),
                                                   job->audience, error);
    if (status == SAYSO_OK && job->is_corpus && report_path)
        status = output_open(&s->report_file, (destination){report_path, job->audience}, error);
    if (status == SAYSO_OK && job->is_corpus && rejects_path && !job->is_dry &&
        (status = rejects_name(&s->asked_rejects, rejects_path, "", error)) == SAYSO_OK)
        status = rejects_write(&s->asked_rejects, slice_of(""), error);
    return status;
}

/* ---- The start and the end of a source ---- */

static sayso_status write_buffer(output *out, buf *text, sayso_error *error)
{
    sayso_status status =
        text->failed ? error_memory(error) : output_write(out, buf_slice(text), error);
    buf_clear(text);
    return status;
}

/* Files can be joined if they have one format and, as tables, the same columns. */
static sayso_status write_preamble(sink *s, const record_layout *layout, sayso_error *error)
{
    bool is_table = layout->format == &table_format;
    if (is_table && !layout->n_columns)
        return SAYSO_OK;
    buf *header = s->format ? &s->kept : &s->header;
    buf_clear(header);
    buf_add(header, &layout->delimiter, 1);
    VEC_EACH (column, layout->columns)
        buf_add(header, *column, strlen(*column) + 1);
    if (header->failed)
        return error_memory(error);
    if (s->format) {
        bool fits =
            s->format == layout->format && slice_equals(buf_slice(header), buf_slice(&s->header));
        buf_clear(header);
        return fits ? SAYSO_OK
                    : error_set(error, SAYSO_ERROR_FORMAT,
                                "%s and %s differ in %s, so they cannot share an output; give -o a "
                                "folder",
                                s->first_name, layout->name,
                                s->format == layout->format ? "their columns" : "format");
    }
    s->format = layout->format;
    s->first_name = layout->name;
    table_add_preamble(layout, s->job->into, &s->kept);
    return write_buffer(&s->out, &s->kept, error);
}

static sayso_status start_source(sink *s, const batch *b, sayso_error *error)
{
    const job_source *source = b->source;
    sayso_status status = SAYSO_OK;
    if (source->is_finished)
        return SAYSO_OK;
    if (s->mirrors) {
        s->format = NULL;
        if ((status = make_folders(source, error)) == SAYSO_OK)
            status = open_output(s, source->target, source->audience, error);
    }
    bool is_empty = b->ends_input && !source->layout->preamble.len;
    if (status != SAYSO_OK || !job_rewrites(s->job) || s->job->is_dry || is_empty)
        return status;
    return write_preamble(s, source->layout, error);
}

/* The output comes last, since a resumed run takes it as the sign that all is done. */
static sayso_status finish_output(sink *s, sayso_error *error)
{
    sayso_status status = rejects_finish(&s->own_rejects, s->clears_own_rejects, error);
    return status == SAYSO_OK ? output_finish(&s->out, error) : status;
}

static sayso_status end_source(sink *s, const batch *b, sayso_error *error)
{
    job_source *source = b->source;
    sayso_status status = SAYSO_OK;
    s->n_earlier_bytes += b->n_read_bytes;
    s->stats.totals.n_files_done++;
    s->stats.totals.n_files_resumed += source->is_finished;
    if (s->mirrors) {
        if (!source->is_finished)
            status = finish_output(s, error);
        else if ((status = rejects_name(&s->own_rejects, source->target, REJECTS_END, error)) ==
                 SAYSO_OK)
            status = rejects_copy(&s->asked_rejects, &s->own_rejects, error);
        rejects_close(&s->own_rejects);
        output_close(&s->out);
    }
    source_release(source);
    return status;
}

/* ---- Rows ---- */

static bool is_for_sample(sink *s, const batch_row *row)
{
    return (row->rejected || row->is_changed) &&
           s->n_sampled[row->rejected]++ < (row->rejected ? SAMPLED_REJECTS : SAMPLED_CHANGES);
}

static sayso_status take_rows(sink *s, batch *b, sayso_error *error)
{
    const sayso_job *job = s->job;
    VEC_EACH (row, b->rows) {
        bool is_new = true;
        if (job->filters.dedupes && row->is_row && !row->rejected &&
            !seen_add(&s->seen, row->print, &is_new))
            return error_memory(error);
        if (b->source->is_finished)
            continue;
        if (!is_new)
            row->rejected = REASON_DUPLICATE;
        if (row->is_row && !stats_add(&s->stats, b, row, job->keeps_stats))
            return error_memory(error);
        if (job->is_dry && is_for_sample(s, row))
            sample_add_row(&s->kept, b, row, s->in_colour);
        else if (!job->is_dry && row->rejected)
            rejects_add_row(&s->rejected, b, row);
        else if (!job->is_dry)
            buf_add(&s->kept, b->output.at + row->written.start, row->written.len);
    }
    sayso_status status = s->rejected.failed ? error_memory(error) : SAYSO_OK;
    if (status == SAYSO_OK && s->rejected.len &&
        (status = rejects_write(&s->own_rejects, buf_slice(&s->rejected), error)) == SAYSO_OK)
        status = rejects_write(&s->asked_rejects, buf_slice(&s->rejected), error);
    buf_clear(&s->rejected);
    return status == SAYSO_OK ? write_buffer(&s->out, &s->kept, error) : status;
}

sayso_status sink_take(sink *s, batch *b, sayso_error *error)
{
    if (s->job->is_cancelled)
        return error_set(error, SAYSO_ERROR_CANCELLED, "the job was cancelled");
    sayso_status status = b->starts_input ? start_source(s, b, error) : SAYSO_OK;
    s->stats.totals.n_read_bytes = s->n_earlier_bytes + b->n_read_bytes;
    if (status != SAYSO_OK)
        return status;
    if (s->job->is_corpus && !b->ends_input)
        status = take_rows(s, b, error);
    else if (b->output.len)
        status = report_take(&s->report, b->output, b->source->layout->name, b->first_line - 1,
                             &s->out, error);
    if (status == SAYSO_OK && b->ends_input && b->error.status == SAYSO_OK)
        status = end_source(s, b, error);
    if (s->job->watch)
        s->job->watch(&s->stats.totals, s->job->watch_context);
    if (status != SAYSO_OK || s->out.reader_left || b->error.status == SAYSO_OK)
        return status;
    *error = b->error;
    return error->status;
}

/* ---- The end of the job ---- */

static sayso_status write_report(sink *s, sayso_error *error)
{
    const char *path = sayso_options_get(s->job->options, "report");
    if (!path || !s->job->is_corpus)
        return SAYSO_OK;
    const char *dot = strrchr(path, '.');
    bool is_page = dot && (strcasecmp(dot, ".html") == 0 || strcasecmp(dot, ".htm") == 0);
    (is_page ? stats_add_html : stats_add_json)(&s->kept, &s->stats, s->job);
    sayso_status status = write_buffer(&s->report_file, &s->kept, error);
    return status == SAYSO_OK ? output_finish(&s->report_file, error) : status;
}

sayso_status sink_finish(sink *s, sayso_error *error)
{
    sayso_job *job = s->job;
    rejects_file *named = s->asked_rejects.name.len ? &s->asked_rejects : &s->own_rejects;
    if (s->out.reader_left)
        return SAYSO_OK;
    stats_sort(&s->stats);
    if (job->is_corpus)
        stats_add_summary(&job->summary, &s->stats, job,
                          named->name.len ? buf_string(&named->name) : NULL);
    if (job->summary.failed)
        return error_memory(error);
    if (s->is_idle)
        return SAYSO_OK;
    sayso_status status = report_finish(&s->report, &s->out, error);
    if (status == SAYSO_OK)
        status = write_report(s, error);
    if (status == SAYSO_OK)
        status = rejects_finish(&s->asked_rejects, false, error);
    if (status == SAYSO_OK && !s->mirrors)
        status = finish_output(s, error);
    return status == SAYSO_OK ? report_verdict(&s->report, error) : status;
}

void sink_close(sink *s)
{
    output_close(&s->out);
    output_close(&s->report_file);
    rejects_close(&s->asked_rejects);
    rejects_close(&s->own_rejects);
    report_free(&s->report);
    seen_free(&s->seen);
    stats_free(&s->stats);
    buf_free(&s->header);
    buf_free(&s->kept);
    buf_free(&s->rejected);
}
