/* Blocks of lines. */
#include "toolkit/io/lines.h"

#include "core/text/error.h"
#include "core/text/limit.h"

/* A text-mode write of CRLF on Windows gives CR CR LF. */
enum { MAX_CRS_IN_LINE_END = 2 };

/* How many bytes before `end`, but not before `start`, would belong to an LF at `end`. */
static size_t count_crs(const char *start, const char *end)
{
    size_t n = 0;
    while (n < MAX_CRS_IN_LINE_END && end > start && *--end == '\r')
        n++;
    return n;
}

void lines_drop_crs(buf *block, size_t start)
{
    char *to = block->at + start;
    const char *end = block->at + block->len;
    if (!memchr(to, '\r', block->len - start))
        return;
    for (const char *line = to, *lf; (lf = memchr(line, '\n', (size_t)(end - line)));
         line = lf + 1) {
        size_t len = (size_t)(lf - line) - count_crs(line, lf);
        memmove(to, line, len);
        to += len;
        *to++ = '\n';
    }
    block->len = (size_t)(to - block->at);
}

static void turn_crs_into_lfs(lines *from, buf *block, size_t start)
{
    size_t len = start;
    for (size_t i = start; i < block->len; i++) {
        char byte = block->at[i];
        if (byte == '\r')
            block->at[len++] = '\n';
        else if (byte != '\n' || !from->after_cr)
            block->at[len++] = byte;
        from->after_cr = byte == '\r';
    }
    block->len = len;
}

static bool has_mostly_crs(slice text)
{
    size_t n_lone = 0;
    for (size_t i = 0; i + 1 < text.len; i++)
        n_lone += text.at[i] == '\r' && text.at[i + 1] != '\n' && text.at[i + 1] != '\r';
    return n_lone > lines_count(text);
}

/* Reads until what follows `start` holds an LF, or is too long, or is all that there is. */
static sayso_status fill(lines *from, buf *block, size_t start, sayso_error *error)
{
    size_t searched = start;
    while (!memchr(block->at + searched, '\n', block->len - searched)) {
        searched = block->len;
        if (from->is_live &&
            block->len - start > count_crs(block->at + start, block->at + block->len))
            return SAYSO_OK;
        if (from->in.at_end || block->len - start > LIMIT_HELD_LINE_BYTES) {
            if (from->line_end == LINE_END_UNDECIDED &&
                memchr(block->at + start, '\r', block->len - start)) {
                from->line_end = LINE_END_CR;
                turn_crs_into_lfs(from, block, start);
            }
            return SAYSO_OK;
        }
        sayso_status status = input_read(&from->in, block, error);
        if (status != SAYSO_OK)
            return status;
        if (from->line_end == LINE_END_CR)
            turn_crs_into_lfs(from, block, searched);
    }
    if (from->line_end != LINE_END_UNDECIDED)
        return SAYSO_OK;
    slice text = {block->at + start, block->len - start};
    from->line_end = from->has_cells && has_mostly_crs(text) ? LINE_END_CR : LINE_END_LF;
    if (from->line_end == LINE_END_CR)
        turn_crs_into_lfs(from, block, start);
    return SAYSO_OK;
}

sayso_status lines_add_next(lines *from, buf *block, sayso_error *error)
{
    size_t start = block->len;
    if (!buf_reserve(block, from->rest.len))
        return error_memory(error);
    buf_add(block, from->rest.at, from->rest.len);
    buf_clear(&from->rest);
    sayso_status status = fill(from, block, start, error);
    if (status != SAYSO_OK || (block->len == start && !from->in_long_line))
        return status;

    const char *text = block->at + start;
    size_t len = block->len - start;
    const char *lf = from->in_long_line ? memchr(text, '\n', len) : memrchr(text, '\n', len);
    from->in_long_line = !lf && !from->in.at_end;
    if (lf || from->in_long_line) {
        size_t cut = lf ? (size_t)(lf + 1 - text) : len - count_crs(text, text + len);
        buf_add(&from->rest, text + cut, len - cut);
        block->len = start + cut;
    } else {
        buf_add_byte(block, '\n');
    }
    if (block->failed || from->rest.failed)
        return error_memory(error);
    if (!from->in_long_line && !from->keeps_crs)
        lines_drop_crs(block, start);
    return SAYSO_OK;
}

sayso_status lines_next(lines *from, buf *block, sayso_error *error)
{
    buf_clear(block);
    return lines_add_next(from, block, error);
}

sayso_status lines_finish(lines *from, buf *block, size_t first_line, sayso_error *error)
{
    sayso_status status = SAYSO_OK;
    while (status == SAYSO_OK && from->in_long_line) {
        if (block->len > LIMIT_ROW_BYTES)
            return error_set(error, SAYSO_ERROR_LIMIT, "%s:%zu: the line is longer than %d MB",
                             from->in.name, first_line + lines_count(buf_slice(block)),
                             LIMIT_ROW_BYTES >> 20);
        status = lines_add_next(from, block, error);
    }
    return status;
}

void lines_close(lines *from)
{
    input_close(&from->in);
    buf_free(&from->rest);
    *from = (lines){0};
}

size_t lines_count(slice text)
{
    size_t n = 0;
    for (size_t pos = 0; pos < text.len; n++) {
        const char *end = memchr(text.at + pos, '\n', text.len - pos);
        if (!end)
            break;
        pos = (size_t)(end - text.at) + 1;
    }
    return n;
}
