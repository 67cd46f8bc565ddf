/* A corpus job whose caller does the reading, the writing and the search for duplicates. */
#include "core/text/error.h"
#include "toolkit/corpus/filter/rejects.h"
#include "toolkit/formats/table.h"
#include "toolkit/io/claims.h"

struct sayso_sieve {
    sayso_job *job;
    chains chains;
    lanes lanes;
    record scratch;
    bool drops_duplicates;
    seen seen;

    buf name;
    records file;
    bool is_open;
    bool owes_preamble;
    record_layout bare_layout; /* of rows that are in no file */
    job_source source;

    batch batch;
    size_t n_given;    /* of the batch's rows */
    batch_row *latest; /* NULL if `row` stands for none of them */
    sayso_row row;
    buf made; /* the row's output, where that is not in the batch */
};

sayso_status sayso_sieve_new(const char *steps, const sayso_options *options, sayso_sieve **out,
                             sayso_error *error)
{
    sayso_sieve *s = mem_new(1, sizeof *s);
    *out = NULL;
    if (!s)
        return error_memory(error);
    s->chains = (chains){.lock = PTHREAD_MUTEX_INITIALIZER};
    s->lanes.all = &s->chains;
    s->batch.source = &s->source;
    sayso_status status = sayso_job_new_corpus(steps, options, &s->job, error);
    s->chains.job = s->job;
    if (status == SAYSO_OK && (s->job->json || s->job->keeps_stats))
        status =
            error_set(error, SAYSO_ERROR_USAGE,
                      "a sieve gives rows, so it takes no \"json\", \"dry-run\" or \"report\"");
    lane usual;
    if (status == SAYSO_OK && !s->job->lang_field)
        status = lanes_find(&s->lanes, slice_of(""), &usual, error);
    if (status == SAYSO_OK)
        *out = s;
    else
        sayso_sieve_free(s);
    return status;
}

void sayso_sieve_free(sayso_sieve *s)
{
    if (!s)
        return;
    records_close(&s->file);
    batch_free(&s->batch);
    record_free(&s->scratch);
    lanes_free(&s->lanes);
    chains_free(&s->chains);
    sayso_job_free(s->job);
    seen_free(&s->seen);
    buf_free(&s->name);
    buf_free(&s->made);
    mem_free(s);
}

static void forget_rows(sayso_sieve *s)
{
    batch_start(&s->batch);
    s->n_given = 0;
    s->latest = NULL;
    s->owes_preamble = false;
}

static sayso_status start_input(sayso_sieve *s, const char *name, sayso_error *error)
{
    forget_rows(s);
    if (s->is_open)
        records_close(&s->file);
    s->is_open = false;
    buf_clear(&s->name);
    buf_add_string(&s->name, name);
    buf_string(&s->name);
    return s->name.failed ? error_memory(error) : SAYSO_OK;
}

/* ---- Handing a row out ---- */

static sayso_text as_text(slice text)
{
    return (sayso_text){text.at, text.len};
}

static sayso_status describe(sayso_sieve *s, batch_row *from, sayso_error *error)
{
    const batch *b = &s->batch;
    bool is_new = true;
    if (s->drops_duplicates && from->is_row && !from->rejected &&
        !seen_add(&s->seen, from->print, &is_new))
        return error_memory(error);
    if (!is_new)
        from->rejected = REASON_DUPLICATE;
    s->latest = from;
    s->row = (sayso_row){.line = from->line, .is_row = from->is_row, .detail = {"", 0}};
    if (!from->rejected) {
        s->row.is_changed = from->is_changed;
        s->row.output = as_text(s->is_open ? extent_in(&b->held, from->written)
                                           : extent_in(&b->after, from->after));
        s->row.key[0] = from->print.bits;
        s->row.key[1] = from->print.shard;
        return SAYSO_OK;
    }
    buf_clear(&s->made);
    rejects_add_row(&s->made, b, from);
    s->row.reason = reason_name(from->rejected);
    s->row.detail = as_text(extent_in(&b->details, from->detail));
    s->row.output = as_text(buf_slice(&s->made));
    return s->made.failed ? error_memory(error) : SAYSO_OK;
}

static sayso_status describe_preamble(sayso_sieve *s, sayso_error *error)
{
    s->owes_preamble = false;
    buf_clear(&s->made);
    table_add_preamble(&s->file.layout, s->job->into, &s->made);
    s->row = (sayso_row){.line = 1, .detail = {"", 0}, .output = as_text(buf_slice(&s->made))};
    return s->made.failed ? error_memory(error) : SAYSO_OK;
}

static sayso_status batch_error(const batch *b, sayso_error *error)
{
    if (error && b->error.status != SAYSO_OK)
        *error = b->error;
    return b->error.status;
}

sayso_status sayso_sieve_reject_duplicate(sayso_sieve *s, sayso_error *error)
{
    if (!s->latest || !s->latest->is_row || s->latest->rejected)
        return error_set(error, SAYSO_ERROR_USAGE, "only a row that was kept can be a duplicate");
    s->latest->rejected = REASON_DUPLICATE;
    return describe(s, s->latest, error);
}

void sayso_sieve_drop_duplicates(sayso_sieve *s)
{
    s->drops_duplicates = s->job->filters.dedupes;
}

/* ---- Rows in memory ---- */

sayso_status sayso_sieve_run(sayso_sieve *s, const char *name, size_t line, sayso_text text,
                             const char *lang, const sayso_row **out, sayso_error *error)
{
    return sayso_sieve_run_keyed(s, name, line, text, lang, (sayso_text){0}, out, error);
}

sayso_status sayso_sieve_run_keyed(sayso_sieve *s, const char *name, size_t line, sayso_text text,
                                   const char *lang, sayso_text key, const sayso_row **out,
                                   sayso_error *error)
{
    *out = NULL;
    sayso_status status = start_input(s, name, error);
    if (status != SAYSO_OK)
        return status;
    s->bare_layout = (record_layout){.name = s->name.at,
                                     .encoding = INPUT_UTF8,
                                     .replaces_invalid = s->job->reading.replaces_invalid};
    s->source.layout = &s->bare_layout;
    s->batch.first_line = line;
    batch_run_text(&s->batch, s->job, &s->lanes, (slice){text.text, text.text ? text.len_bytes : 0},
                   slice_of(lang ? lang : ""), (slice){key.text, key.text ? key.len_bytes : 0});
    if ((status = batch_error(&s->batch, error)) == SAYSO_OK &&
        (status = describe(s, s->batch.rows.at, error)) == SAYSO_OK)
        *out = &s->row;
    return status;
}

/* ---- Rows in files ---- */

bool sayso_sieve_knows_name(const char *path)
{
    return records_knows_name(path, false);
}

sayso_status sayso_sieve_check_files(const sayso_sieve *s, const char *const *inputs,
                                     size_t n_inputs, const char *const *outputs, size_t n_outputs,
                                     unsigned *mode, sayso_error *error)
{
    claims c = {0};
    claims_read_options(&c, s->job->options);
    for (size_t i = 0; i < n_inputs; i++)
        claims_read(&c, inputs[i]);
    sayso_status status = SAYSO_OK;
    *mode = ACCESSPERMS;
    for (size_t i = 0; i < n_outputs && status == SAYSO_OK; i++) {
        *mode &= claims_permits(&c, outputs[i]);
        status = claims_write(&c, outputs[i], error);
    }
    claims_free(&c);
    return status;
}

static sayso_status close_on_failure(sayso_sieve *s, sayso_status status)
{
    if (status != SAYSO_OK) {
        forget_rows(s);
        records_close(&s->file);
        s->is_open = false;
    }
    return status;
}

static sayso_status need_file(const sayso_sieve *s, sayso_error *error)
{
    return s->is_open ? SAYSO_OK
                      : error_set(error, SAYSO_ERROR_USAGE, "the sieve has no file open");
}

sayso_status sayso_sieve_open(sayso_sieve *s, const char *name, sayso_read *read, void *context,
                              sayso_error *error)
{
    sayso_status status = start_input(s, name, error);
    if (status != SAYSO_OK)
        return status;
    const record_layout *layout = s->source.layout = &s->file.layout;
    input_open_callback(&s->file.from.in, s->name.at, read, context);
    if ((status = records_begin(&s->file, &s->job->reading, error)) == SAYSO_OK)
        status = layout_check(s->job, &s->file, error);
    s->is_open = true;
    s->owes_preamble =
        layout->preamble.len || (layout->format == &table_format && layout->n_columns);
    return close_on_failure(s, status);
}

sayso_status sayso_sieve_skip_to(sayso_sieve *s, size_t line, sayso_error *error)
{
    sayso_status status = need_file(s, error);
    if (status == SAYSO_OK && !records_skip_to(&s->file, line))
        return error_set(error, SAYSO_ERROR_FORMAT, "%s can only be read from its start",
                         s->name.at);
    forget_rows(s);
    return status;
}

/* Leaves the batch without rows at the end of the file. */
static sayso_status run_next_block(sayso_sieve *s, sayso_error *error)
{
    batch *b = &s->batch;
    sayso_status status = batch_error(b, error); /* of the row after those that were given */
    forget_rows(s);
    if (status == SAYSO_OK)
        status = records_next_block(&s->file, false, &b->block, &b->first_line, error);
    if (status != SAYSO_OK || !b->block.len)
        return status;
    batch_run_rows(b, s->job, &s->lanes, &s->scratch);
    return b->rows.n ? SAYSO_OK : batch_error(b, error);
}

sayso_status sayso_sieve_next(sayso_sieve *s, const sayso_row **out, sayso_error *error)
{
    *out = NULL;
    sayso_status status = need_file(s, error);
    if (status == SAYSO_OK && s->owes_preamble) {
        status = describe_preamble(s, error);
    } else if (status == SAYSO_OK) {
        if (s->n_given == s->batch.rows.n &&
            ((status = run_next_block(s, error)) != SAYSO_OK || !s->batch.rows.n))
            return close_on_failure(s, status);
        status = describe(s, &s->batch.rows.at[s->n_given++], error);
    }
    if (status == SAYSO_OK)
        *out = &s->row;
    return close_on_failure(s, status);
}
