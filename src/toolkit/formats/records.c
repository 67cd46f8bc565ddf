/* Reading a file in blocks of whole records. */
#include "toolkit/formats/records.h"

#include "core/text/error.h"
#include "core/text/limit.h"
#include "core/text/utf8.h"

static bool has_ended(const records *file)
{
    return file->from.in.at_end && !file->from.rest.len && !file->from.in_long_line;
}

static sayso_status find_layout(records *file, const records_setup *setup, sayso_error *error)
{
    record_layout *layout = &file->layout;
    buf *first = &file->pending;
    sayso_status status = SAYSO_OK;
    for (bool wants_more = true; status == SAYSO_OK && wants_more;) {
        status = lines_add_next(&file->from, first, error);
        /* So long a first line is no record, unless records were asked for. */
        if (!layout->format && !setup->sniffs && !setup->sheet && file->from.in_long_line)
            layout->format = &text_format;
        if (status == SAYSO_OK && layout->format != &text_format)
            status = lines_finish(&file->from, first, file->next_line, error);
        bool final = has_ended(file) || lines_count(buf_slice(first)) >= LIMIT_HEADER_LINES;
        if (status == SAYSO_OK)
            status =
                records_find_layout(layout, setup, buf_slice(first), final, &wants_more, error);
    }
    return status;
}

/* A title or header is no row, so it cannot be set aside as one is. */
static sayso_status check_preamble(record_layout *layout, sayso_error *error)
{
    if (layout->replaces_invalid)
        return !layout->preamble.len || utf8_mend(&layout->preamble) ? SAYSO_OK
                                                                     : error_memory(error);
    slice rest = buf_slice(&layout->preamble);
    record line = {.layout = layout};
    for (size_t n = 1; rest.len && slice_split(&rest, '\n', &line.raw); n++) {
        if (record_check_encoding(&line, error) != SAYSO_OK) {
            if (error)
                input_name_line(error, layout->name, n);
            return SAYSO_ERROR_ENCODING;
        }
    }
    return SAYSO_OK;
}

sayso_status records_begin(records *file, const records_setup *setup, sayso_error *error)
{
    record_layout *layout = &file->layout;
    input *in = &file->from.in;
    char delimiter;
    layout->name = in->name;
    layout->replaces_invalid = setup->replaces_invalid;
    layout->format = records_format_by_name(setup, in->name, &delimiter);
    /* A pipe's lines are answered as they come, so they cannot be looked over first. */
    if (!layout->format && !setup->sniffs && !setup->sheet && (in->may_stall || !in->owns_fd))
        layout->format = &text_format;
    in->encoding_name = in->text.at ? NULL : setup->encoding;
    file->from.has_cells = layout->format == &table_format || setup->sheet;
    file->from.keeps_crs = layout->format != &text_format;
    file->next_line = 1;
    sayso_status status = find_layout(file, setup, error);
    if (status != SAYSO_OK)
        return status;
    if (layout->text_field.failed || layout->preamble.failed)
        return error_memory(error);
    buf_string(&layout->text_field);
    if (layout->format == &text_format && file->from.keeps_crs) {
        file->from.keeps_crs = false;
        if (!file->from.in_long_line)
            lines_drop_crs(&file->pending, 0);
    }
    layout->encoding = in->encoding;
    layout->had_mark = in->had_mark;
    file->next_line += lines_count(buf_slice(&layout->preamble));
    buf_drop_front(&file->pending, layout->preamble.len);
    return check_preamble(layout, error);
}

sayso_status records_open(records *file, const char *path, const records_setup *setup,
                          sayso_error *error)
{
    *file = (records){0};
    sayso_status status = input_open(&file->from.in, path, error);
    return status == SAYSO_OK ? records_begin(file, setup, error) : status;
}

/* The length of the whole records that the lines start with. */
static size_t measure_whole(const records *file, slice text)
{
    const record_layout *layout = &file->layout;
    if (!layout->format->measure || has_ended(file) ||
        (layout->format == &table_format &&
         (layout->quoting == QUOTING_NONE || !memchr(text.at, '"', text.len))))
        return text.len;
    size_t pos = 0;
    for (size_t len = 1; len && pos < text.len; pos += len)
        len = record_measure(layout, (slice){text.at + pos, text.len - pos}, false);
    return pos;
}

sayso_status records_next_block(records *file, bool in_pieces, buf *block, size_t *first_line,
                                sayso_error *error)
{
    buf_clear(block);
    buf_add(block, file->pending.at, file->pending.len);
    buf_clear(&file->pending);
    *first_line = file->next_line;
    size_t len = 0;
    for (bool needs_more = !block->len; !block->failed; needs_more = true) {
        /* Doubling what is held keeps the search for the end of a long cell linear. */
        size_t enough =
            file->from.in.may_stall || block->len < LIMIT_BLOCK_BYTES ? 0 : block->len * 2;
        sayso_status status = SAYSO_OK;
        for (; status == SAYSO_OK && needs_more;
             needs_more = block->len < enough && !has_ended(file))
            status = lines_add_next(&file->from, block, error);
        if (status == SAYSO_OK && !(in_pieces && file->layout.format == &text_format))
            status = lines_finish(&file->from, block, file->next_line, error);
        if (status != SAYSO_OK)
            return status;
        if ((len = measure_whole(file, buf_slice(block))) || has_ended(file))
            break;
    }
    if (len < block->len)
        buf_add(&file->pending, block->at + len, block->len - len);
    block->len = len;
    file->next_line += lines_count(buf_slice(block));
    return block->failed || file->pending.failed ? error_memory(error) : SAYSO_OK;
}

bool records_skip_to(records *file, size_t line)
{
    lines *from = &file->from;
    if (from->in.codec.kind || from->in.encoding != INPUT_UTF8 || from->line_end != LINE_END_LF ||
        file->layout.format->measure)
        return false;
    buf_clear(&file->pending);
    buf_clear(&from->rest);
    from->in_long_line = from->in.ran_dry = from->in.at_end = false;
    file->next_line = line;
    return true;
}

static sayso_status refill(records *file, sayso_error *error)
{
    sayso_status status = records_next_block(file, false, &file->block, &file->rest_line, error);
    if (status != SAYSO_OK)
        return status;
    if (file->layout.replaces_invalid && !utf8_mend(&file->block))
        return error_memory(error);
    file->rest = buf_slice(&file->block);
    return SAYSO_OK;
}

sayso_status records_next(records *file, record **row, sayso_error *error)
{
    record *r = &file->row;
    *row = NULL;
    do {
        sayso_status status = file->rest.len ? SAYSO_OK : refill(file, error);
        if (status != SAYSO_OK || !file->rest.len)
            return status;
        record_cut(r, &file->layout, &file->rest, &file->rest_line);
        if ((status = record_check_encoding(r, error)) != SAYSO_OK ||
            (status = record_parse(r, error)) != SAYSO_OK) {
            input_name_line(error, file->layout.name, r->line);
            return status;
        }
    } while (!r->is_row);
    *row = r;
    return SAYSO_OK;
}

void records_close(records *file)
{
    lines_close(&file->from);
    record_layout_free(&file->layout);
    record_free(&file->row);
    buf_free(&file->pending);
    buf_free(&file->block);
    *file = (records){0};
}
