/* Reading bytes, and finding their encoding. */
#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/file_error.h"
#include "text/limit.h"
#include "text/vec.h"

/* Longer than a busy writer takes to refill a pipe, and shorter than a person notices. */
enum { STALL_MS = 20 };

sayso_status input_check(const char *path, sayso_error *error)
{
    struct stat info;
    if (strcmp(path, "-") == 0)
        return SAYSO_OK;
    if (stat(path, &info) != 0 || access(path, R_OK) != 0)
        return file_error(error, "read", path, errno);
    return S_ISDIR(info.st_mode) ? file_error(error, "read", path, EISDIR) : SAYSO_OK;
}

bool input_is_pipe(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISFIFO(info.st_mode);
}

sayso_status input_open(input *in, const char *path, sayso_error *error)
{
    struct stat info;
    *in = (input){.name = "standard input", .fd = STDIN_FILENO};
    if (strcmp(path, "-") != 0) {
        in->name = path;
        in->fd = open(path, O_RDONLY | O_CLOEXEC);
        in->owns_fd = in->fd >= 0;
    }
    if (in->fd < 0 || fstat(in->fd, &info) != 0)
        return file_error(error, "read", in->name, errno);
    in->may_stall = !S_ISREG(info.st_mode);
    return SAYSO_OK;
}

void input_open_text(input *in, slice text)
{
    *in = (input){.name = "text", .fd = -1, .text = text};
}

void input_close(input *in)
{
    if (in->owns_fd)
        close(in->fd);
    buf_free(&in->raw);
    *in = (input){0};
}

static sayso_status read_file(input *in, buf *out, sayso_error *error)
{
    struct pollfd ready = {.fd = in->fd, .events = POLLIN};
    if (in->may_stall && in->on_stall && poll(&ready, 1, STALL_MS) <= 0 &&
        !in->on_stall(in->context)) {
        in->at_end = true;
        return SAYSO_OK;
    }
    ssize_t n;
    while ((n = read(in->fd, out->at + out->len, LIMIT_BLOCK_BYTES)) < 0) {
        if (errno == EAGAIN)
            poll(&ready, 1, -1);
        else if (errno != EINTR)
            return file_error(error, "read", in->name, errno);
    }
    out->len += (size_t)n;
    in->at_end = n == 0;
    return SAYSO_OK;
}

static sayso_status read_bytes(input *in, buf *out, sayso_error *error)
{
    if (!buf_reserve(out, LIMIT_BLOCK_BYTES))
        return error_memory(error);
    if (!in->text.at)
        return read_file(in, out, error);
    size_t n = in->text.len < LIMIT_BLOCK_BYTES ? in->text.len : LIMIT_BLOCK_BYTES;
    buf_add(out, in->text.at, n);
    in->text = (slice){in->text.at + n, in->text.len - n};
    in->at_end = n == 0;
    return SAYSO_OK;
}

/* Takes the byte order mark off. The encoding stays undecided while one may be half read. */
static sayso_status find_encoding(input *in, sayso_error *error)
{
    static const struct {
        slice bytes;
        input_encoding encoding; /* undecided for UTF-32, whose mark starts as UTF-16's does */
    } marks[] = {{{"\xEF\xBB\xBF", 3}, INPUT_UTF8},
                 {{"\xFF\xFE\0\0", 4}, INPUT_UNDECIDED},
                 {{"\0\0\xFE\xFF", 4}, INPUT_UNDECIDED},
                 {{"\xFF\xFE", 2}, INPUT_UTF16LE},
                 {{"\xFE\xFF", 2}, INPUT_UTF16BE}};
    size_t n_marks = in->text.at ? 1 : COUNT_OF(marks);
    for (size_t i = 0; i < n_marks; i++) {
        slice mark = marks[i].bytes;
        bool whole = in->raw.len >= mark.len;
        if (memcmp(in->raw.at, mark.at, whole ? mark.len : in->raw.len) != 0 ||
            (!whole && in->at_end))
            continue;
        if (!whole)
            return SAYSO_OK;
        if (marks[i].encoding == INPUT_UNDECIDED)
            return error_set(error, SAYSO_ERROR_FORMAT, "%s is in UTF-32; save it as UTF-8",
                             in->name);
        in->encoding = marks[i].encoding;
        buf_drop_front(&in->raw, mark.len);
        return SAYSO_OK;
    }
    in->encoding = INPUT_UTF8;
    return SAYSO_OK;
}

static int32_t unit_at(const input *in, size_t pos)
{
    const unsigned char *s = (const unsigned char *)in->raw.at + pos;
    return in->encoding == INPUT_UTF16LE ? s[1] << 8 | s[0] : s[0] << 8 | s[1];
}

/* Half a surrogate pair or half a unit becomes a byte that is invalid in UTF-8, so that it is
 * reported or replaced, with its line, where any other is. */
static void add_utf16(input *in, buf *out)
{
    size_t pos = 0;
    for (; pos + 2 <= in->raw.len; pos += 2) {
        int32_t unit = unit_at(in, pos);
        bool leads = (unit & 0xFC00) == 0xD800;
        bool has_next = pos + 4 <= in->raw.len;
        if (leads && !has_next && !in->at_end)
            break;
        if (leads && has_next && (unit_at(in, pos + 2) & 0xFC00) == 0xDC00) {
            pos += 2;
            buf_add_char(out, 0x10000 + ((unit & 0x3FF) << 10 | (unit_at(in, pos) & 0x3FF)));
        } else if ((unit & 0xF800) == 0xD800) {
            buf_add_byte(out, '\xFF');
        } else {
            buf_add_char(out, unit);
        }
    }
    if (in->at_end && pos < in->raw.len)
        buf_add_byte(out, '\xFF');
    buf_drop_front(&in->raw, pos);
}

sayso_status input_read(input *in, buf *out, sayso_error *error)
{
    if (in->encoding == INPUT_UTF8)
        return read_bytes(in, out, error);
    sayso_status status = read_bytes(in, &in->raw, error);
    if (status == SAYSO_OK && in->encoding == INPUT_UNDECIDED)
        status = find_encoding(in, error);
    if (status != SAYSO_OK || in->encoding == INPUT_UNDECIDED)
        return status;
    if (in->encoding == INPUT_UTF8)
        buf_add(out, in->raw.at, in->raw.len);
    else
        add_utf16(in, out);
    return out->failed ? error_memory(error) : SAYSO_OK;
}

void input_locate(sayso_error *error, const char *name, input_encoding encoding, size_t line)
{
    if (!error)
        return;
    sayso_error cause = *error;
    if (cause.status != SAYSO_ERROR_ENCODING)
        error_describe(error, cause.status, "%s:%zu: %s", name, line, cause.message);
    else if (encoding == INPUT_UTF8)
        error_describe(error, cause.status, "%s:%zu: %s at byte %zu of the line", name, line,
                       cause.message, cause.offset_bytes + 1);
    else
        error_describe(error, cause.status, "%s:%zu: invalid UTF-16 (half a character)", name,
                       line);
    error->offset_bytes = cause.offset_bytes;
}
