/* Compressing and expanding. */
#include "toolkit/io/compression.h"

#include <strings.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "core/text/error.h"
#include "core/text/limit.h"
#include "core/text/vec.h"

enum {
    GZIP_WINDOW = MAX_WBITS + 16, /* zlib's way of asking for gzip's wrapper */
    GZIP_LEVEL = 4,               /* the usual 6 would take several times as long as the steps */
    GZIP_MEMORY_LEVEL = 8
};

compression compression_of_name(slice *name)
{
    static const struct {
        char end[8];
        compression kind;
    } ends[] = {{".gz", COMPRESSION_GZIP}, {".zst", COMPRESSION_ZSTD}, {".zstd", COMPRESSION_ZSTD}};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        size_t len = strlen(ends[i].end);
        if (name->len >= len && strncasecmp(name->at + name->len - len, ends[i].end, len) == 0) {
            name->len -= len;
            return ends[i].kind;
        }
    }
    return COMPRESSION_NONE;
}

static bool open_gzip(codec *c)
{
    c->stream = mem_new(1, sizeof(z_stream));
    return c->stream &&
           (c->compresses ? deflateInit2(c->stream, GZIP_LEVEL, Z_DEFLATED, GZIP_WINDOW,
                                         GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY)
                          : inflateInit2(c->stream, GZIP_WINDOW)) == Z_OK;
}

bool codec_open(codec *c, compression kind, bool compresses)
{
    *c = (codec){.kind = kind, .compresses = compresses};
    if (kind != COMPRESSION_ZSTD)
        return kind == COMPRESSION_NONE || open_gzip(c);
    c->stream = compresses ? (void *)ZSTD_createCCtx() : (void *)ZSTD_createDCtx();
    if (c->stream && compresses)
        ZSTD_CCtx_setParameter(c->stream, ZSTD_c_checksumFlag, 1);
    else if (c->stream) /* corpora are often made with `zstd --long=31` */
        ZSTD_DCtx_setParameter(c->stream, ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return c->stream != NULL;
}

void codec_close(codec *c)
{
    if (c->kind == COMPRESSION_GZIP && c->stream) {
        (c->compresses ? deflateEnd : inflateEnd)(c->stream);
        mem_free(c->stream);
    } else if (c->kind == COMPRESSION_ZSTD && c->compresses) {
        ZSTD_freeCCtx(c->stream);
    } else if (c->kind == COMPRESSION_ZSTD) {
        ZSTD_freeDCtx(c->stream);
    }
    *c = (codec){0};
}

/* One call of inflate() or deflate(), with room for a block. */
static int run_zlib(codec *c, slice *in, buf *out, int flush)
{
    z_stream *z = c->stream;
    uInt n_given = in->len < LIMIT_BLOCK_BYTES ? (uInt)in->len : LIMIT_BLOCK_BYTES;
    z->next_in = (const Bytef *)in->at;
    z->avail_in = n_given;
    z->next_out = (Bytef *)out->at + out->len;
    z->avail_out = LIMIT_BLOCK_BYTES;
    int code = (c->compresses ? deflate : inflate)(z, n_given == in->len ? flush : Z_NO_FLUSH);
    *in = (slice){in->at + (n_given - z->avail_in), in->len - (n_given - z->avail_in)};
    out->len += LIMIT_BLOCK_BYTES - z->avail_out;
    c->has_more = !z->avail_out && code != Z_STREAM_END;
    return code;
}

/* The same for zstd. Gives 0 when a frame is done. */
static size_t run_zstd(codec *c, slice *in, buf *out, ZSTD_EndDirective flush)
{
    ZSTD_inBuffer from = {in->at, in->len, 0};
    ZSTD_outBuffer to = {out->at + out->len, LIMIT_BLOCK_BYTES, 0};
    size_t code = c->compresses ? ZSTD_compressStream2(c->stream, &to, &from, flush)
                                : ZSTD_decompressStream(c->stream, &to, &from);
    *in = (slice){in->at + from.pos, in->len - from.pos};
    out->len += to.pos;
    c->has_more = to.pos == to.size && code;
    return code;
}

sayso_status codec_expand(codec *c, slice *packed, buf *out, const char *name, sayso_error *error)
{
    /* Some tools pad an archive with zeros. */
    while (!c->in_frame && packed->len && !*packed->at)
        *packed = (slice){packed->at + 1, packed->len - 1};
    if (!packed->len && !c->has_more)
        return SAYSO_OK;
    if (!buf_reserve(out, LIMIT_BLOCK_BYTES))
        return error_memory(error);

    const char *fault = NULL;
    if (c->kind == COMPRESSION_GZIP) {
        int code = run_zlib(c, packed, out, Z_NO_FLUSH);
        c->in_frame = code != Z_STREAM_END;
        if (code == Z_MEM_ERROR)
            return error_memory(error);
        if (code == Z_STREAM_END)
            inflateReset(c->stream);
        else if (code != Z_OK && code != Z_BUF_ERROR)
            fault = zError(code);
    } else {
        size_t code = run_zstd(c, packed, out, ZSTD_e_continue);
        c->in_frame = code != 0;
        if (ZSTD_getErrorCode(code) == ZSTD_error_memory_allocation)
            return error_memory(error);
        fault = ZSTD_isError(code) ? ZSTD_getErrorName(code) : NULL;
    }
    return fault ? error_set(error, SAYSO_ERROR_FORMAT, "%s is a damaged archive: %s", name, fault)
                 : SAYSO_OK;
}

bool codec_compress(codec *c, slice text, bool is_last, buf *out)
{
    do {
        if (!buf_reserve(out, LIMIT_BLOCK_BYTES))
            return false;
        if (c->kind == COMPRESSION_GZIP)
            run_zlib(c, &text, out, is_last ? Z_FINISH : Z_NO_FLUSH);
        else if (ZSTD_isError(run_zstd(c, &text, out, is_last ? ZSTD_e_end : ZSTD_e_continue)))
            return false;
    } while (text.len || c->has_more);
    return true;
}
