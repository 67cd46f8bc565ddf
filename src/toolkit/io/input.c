/* Reading bytes, and finding their compression and encoding. */
#include "toolkit/io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text/limit.h"
#include "core/text/vec.h"
#include "toolkit/io/file_error.h"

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

void input_open_callback(input *in, const char *name, sayso_read *read, void *context)
{
    *in = (input){.name = name, .fd = -1, .read = read, .context = context};
}

void input_close(input *in)
{
    if (in->owns_fd)
        close(in->fd);
    codec_close(&in->codec);
    charset_close(in->charset);
    buf_free(&in->packed);
    buf_free(&in->raw);
    *in = (input){0};
}

static sayso_status read_file(input *in, buf *out, sayso_error *error)
{
    struct pollfd ready = {.fd = in->fd, .events = POLLIN};
    if (in->may_stall && in->on_stall && poll(&ready, 1, STALL_MS) <= 0 &&
        !in->on_stall(in->context)) {
        in->ran_dry = true;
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
    in->n_read_bytes += (size_t)n;
    in->ran_dry = n == 0;
    return SAYSO_OK;
}

static sayso_status read_callback(input *in, buf *out, sayso_error *error)
{
    size_t n = LIMIT_BLOCK_BYTES;
    if (!in->read(in->context, out->at + out->len, &n))
        return error_set(error, SAYSO_ERROR_FILE, "cannot read %s", in->name);
    out->len += n;
    in->n_read_bytes += n;
    in->ran_dry = n == 0;
    return SAYSO_OK;
}

static sayso_status read_bytes(input *in, buf *out, sayso_error *error)
{
    if (!buf_reserve(out, LIMIT_BLOCK_BYTES))
        return error_memory(error);
    if (in->read)
        return read_callback(in, out, error);
    if (!in->text.at)
        return read_file(in, out, error);
    size_t n = in->text.len < LIMIT_BLOCK_BYTES ? in->text.len : LIMIT_BLOCK_BYTES;
    buf_add(out, in->text.at, n);
    in->text = (slice){in->text.at + n, in->text.len - n};
    in->ran_dry = n == 0;
    return SAYSO_OK;
}

/* What the first bytes of a file say about it. */
typedef struct mark {
    slice bytes;
    const char *name;
    int kind;
} mark;

/* In a mark, "?" stands for a byte from 0x30 to 0x3F, or from 0x50 to 0x5F if it comes first. */
static bool starts_alike(slice text, slice bytes)
{
    for (size_t i = 0; i < text.len && i < bytes.len; i++)
        if (bytes.at[i] == '?' ? (text.at[i] & 0xF0) != (i ? 0x30 : 0x50)
                               : text.at[i] != bytes.at[i])
            return false;
    return true;
}

/* The first mark that the text starts with, or NULL. *must_wait if one may be half read. */
static const mark *find_mark(const mark *marks, size_t n, slice text, bool is_all, bool *must_wait)
{
    for (size_t i = 0; i < n; i++) {
        bool whole = text.len >= marks[i].bytes.len;
        if (!starts_alike(text, marks[i].bytes) || (!whole && is_all))
            continue;
        *must_wait = !whole;
        return &marks[i];
    }
    *must_wait = false;
    return NULL;
}

static sayso_status find_compression(input *in, sayso_error *error)
{
    static const mark marks[] = {
        {{"\x1F\x8B", 2}, NULL, COMPRESSION_GZIP},
        {{"\x28\xB5\x2F\xFD", 4}, NULL, COMPRESSION_ZSTD},
        {{"?\x2A\x4D\x18", 4}, NULL, COMPRESSION_ZSTD}, /* a skippable frame */
        {{"\3757zXZ", 5}, NULL, COMPRESSION_XZ},
        {{"BZh?1AY&SY", 10}, NULL, COMPRESSION_BZIP2},
        {{"BZh?\027rE8P\x90", 10}, NULL, COMPRESSION_BZIP2}, /* of no text */
        {{"PK\3\4", 4}, "a zip archive or a workbook, not text", 0},
        {{"PAR1\x15", 5}, "a Parquet file; " INPUT_WAY_TO_PARQUET, 0}};
    bool must_wait;
    const mark *found = find_mark(marks, in->text.at ? 0 : COUNT_OF(marks), buf_slice(&in->packed),
                                  in->ran_dry, &must_wait);
    in->knows_compression = !must_wait;
    if (must_wait || !found)
        return SAYSO_OK;
    if (found->name)
        return error_set(error, SAYSO_ERROR_FORMAT, "%s is %s", in->name, found->name);
    in->unread = buf_slice(&in->packed);
    return codec_open(&in->codec, found->kind, false) ? SAYSO_OK : error_memory(error);
}

static sayso_status read_archive(input *in, buf *out, sayso_error *error)
{
    if (in->unread.len || in->codec.has_more)
        return codec_expand(&in->codec, &in->unread, out, in->name, error);
    if (in->ran_dry && in->codec.in_frame)
        return error_set(error, SAYSO_ERROR_FORMAT, "%s is cut short: the archive has no end",
                         in->name);
    in->at_end = in->ran_dry;
    buf_clear(&in->packed);
    sayso_status status = in->at_end ? SAYSO_OK : read_bytes(in, &in->packed, error);
    in->unread = buf_slice(&in->packed);
    return status;
}

static sayso_status read_expanded(input *in, buf *out, sayso_error *error)
{
    if (in->codec.kind)
        return read_archive(in, out, error);
    sayso_status status = read_bytes(in, in->knows_compression ? out : &in->packed, error);
    if (status == SAYSO_OK && !in->knows_compression) {
        status = find_compression(in, error);
        if (in->knows_compression && !in->codec.kind)
            buf_add(out, in->packed.at, in->packed.len);
    }
    in->at_end = in->ran_dry && !in->codec.kind;
    return status == SAYSO_OK && out->failed ? error_memory(error) : status;
}

/* Such bytes are valid UTF-8, and so would be misread in silence. */
static bool is_full_of_nuls(slice bytes)
{
    enum { SAMPLE_BYTES = 512, MIN_NULS = 4 };
    size_t len = bytes.len < SAMPLE_BYTES ? bytes.len : SAMPLE_BYTES;
    size_t n = 0;
    for (size_t i = 0; i < len; i++)
        n += !bytes.at[i];
    return n >= MIN_NULS && n >= len / 32;
}

/* Takes the byte order mark off, which wins over the name that was given. The encoding stays
 * undecided while a mark may be half read. */
static sayso_status find_encoding(input *in, sayso_error *error)
{
    static const mark marks[] = {{{"\xEF\xBB\xBF", 3}, NULL, INPUT_UTF8},
                                 {{"\xFF\xFE\0\0", 4}, "UTF-32LE", INPUT_CONVERTED},
                                 {{"\0\0\xFE\xFF", 4}, "UTF-32BE", INPUT_CONVERTED},
                                 {{"\xFF\xFE", 2}, "UTF-16LE", INPUT_UTF16},
                                 {{"\xFE\xFF", 2}, "UTF-16BE", INPUT_UTF16}};
    bool must_wait;
    slice raw = buf_slice(&in->raw);
    const mark *found =
        find_mark(marks, in->text.at ? 1 : COUNT_OF(marks), raw, in->at_end, &must_wait);
    if (must_wait)
        return SAYSO_OK;
    const char *name = in->encoding_name;
    input_encoding encoding = INPUT_CONVERTED;
    if (found) {
        name = found->name;
        encoding = found->kind;
        in->had_mark = true;
        buf_drop_front(&in->raw, found->bytes.len);
    } else if (!name && !in->text.at && is_full_of_nuls(raw)) {
        return error_set(
            error, SAYSO_ERROR_ENCODING,
            "%s:1: the text is full of NUL bytes, as UTF-16 without a byte order mark is",
            in->name);
    }
    sayso_status status = name ? charset_open(name, &in->charset, error) : SAYSO_OK;
    in->encoding = in->charset ? encoding : INPUT_UTF8;
    return status;
}

sayso_status input_read(input *in, buf *out, sayso_error *error)
{
    if (in->encoding == INPUT_UTF8)
        return read_expanded(in, out, error);
    sayso_status status = read_expanded(in, &in->raw, error);
    if (status == SAYSO_OK && in->encoding == INPUT_UNDECIDED)
        status = find_encoding(in, error);
    if (status != SAYSO_OK || in->encoding == INPUT_UNDECIDED)
        return status;
    if (in->charset)
        charset_convert(in->charset, buf_slice(&in->raw), in->at_end, out);
    else
        buf_add(out, in->raw.at, in->raw.len);
    buf_clear(&in->raw);
    return out->failed ? error_memory(error) : SAYSO_OK;
}

sayso_status input_read_all(const char *path, const char *encoding_name, buf *out,
                            sayso_error *error)
{
    input in;
    sayso_status status = input_open(&in, path, error);
    in.encoding_name = encoding_name;
    while (status == SAYSO_OK && !in.at_end)
        status = out->len <= LIMIT_ROW_BYTES
                     ? input_read(&in, out, error)
                     : error_set(error, SAYSO_ERROR_LIMIT, "%s is longer than %d MB", in.name,
                                 LIMIT_ROW_BYTES >> 20);
    input_close(&in);
    return status;
}

void input_explain(sayso_error *error, input_encoding encoding)
{
    if (!error || error->status != SAYSO_ERROR_ENCODING)
        return;
    sayso_error cause = *error;
    if (encoding == INPUT_UTF8)
        error_describe(error, cause.status, "%s at byte %zu of the line", cause.message,
                       cause.offset_bytes + 1);
    else
        error_describe(error, cause.status, "%s",
                       encoding == INPUT_UTF16 ? "invalid UTF-16 (half a character)"
                                               : "bytes that the file's encoding does not have");
    error->offset_bytes = cause.offset_bytes;
}

void input_name_line(sayso_error *error, const char *name, size_t line)
{
    if (!error)
        return;
    sayso_error cause = *error;
    error_describe(error, cause.status, "%s:%zu: %s", name, line, cause.message);
    error->offset_bytes = cause.offset_bytes;
}

void input_locate(sayso_error *error, const char *name, input_encoding encoding, size_t line)
{
    input_explain(error, encoding);
    input_name_line(error, name, line);
}
