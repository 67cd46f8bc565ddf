/* Compressing and expanding. Each library gets three functions, and the rest is common. */
#include "toolkit/io/compression.h"

#include <bzlib.h>
#include <lzma.h>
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
    GZIP_MEMORY_LEVEL = 8,
    XZ_LEVEL = 3, /* the highest of its fast mode */
    BZIP2_LEVEL = 9
};

/* One call of a library. Afterwards the lengths are of what it has left. */
typedef struct turn {
    const char *in;
    char *out;
    unsigned in_len, out_len;
    bool is_last; /* no text follows this */
    bool ends_frame, lacks_memory;
    const char *fault;
} turn;

static void leave(turn *t, size_t in_len, size_t out_len)
{
    t->in_len = (unsigned)in_len;
    t->out_len = (unsigned)out_len;
}

/* ---- gzip ---- */

static bool gzip_open(codec *c)
{
    c->stream = mem_new(1, sizeof(z_stream));
    return c->stream &&
           (c->compresses ? deflateInit2(c->stream, GZIP_LEVEL, Z_DEFLATED, GZIP_WINDOW,
                                         GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY)
                          : inflateInit2(c->stream, GZIP_WINDOW)) == Z_OK;
}

static void gzip_close(codec *c)
{
    (c->compresses ? deflateEnd : inflateEnd)(c->stream);
    mem_free(c->stream);
}

static void gzip_run(codec *c, turn *t)
{
    z_stream *z = c->stream;
    z->next_in = (const Bytef *)t->in;
    z->avail_in = t->in_len;
    z->next_out = (Bytef *)t->out;
    z->avail_out = t->out_len;
    int code = (c->compresses ? deflate : inflate)(z, t->is_last ? Z_FINISH : Z_NO_FLUSH);
    leave(t, z->avail_in, z->avail_out);
    t->ends_frame = code == Z_STREAM_END;
    t->lacks_memory = code == Z_MEM_ERROR;
    if (t->ends_frame && !c->compresses)
        inflateReset(z);
    if (code != Z_OK && code != Z_STREAM_END && code != Z_BUF_ERROR)
        t->fault = zError(code);
}

/* ---- zstd ---- */

static bool zstd_open(codec *c)
{
    c->stream = c->compresses ? (void *)ZSTD_createCCtx() : (void *)ZSTD_createDCtx();
    if (c->stream && c->compresses)
        ZSTD_CCtx_setParameter(c->stream, ZSTD_c_checksumFlag, 1);
    else if (c->stream) /* corpora are often made with `zstd --long=31` */
        ZSTD_DCtx_setParameter(c->stream, ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return c->stream != NULL;
}

static void zstd_close(codec *c)
{
    if (c->compresses)
        ZSTD_freeCCtx(c->stream);
    else
        ZSTD_freeDCtx(c->stream);
}

static void zstd_run(codec *c, turn *t)
{
    ZSTD_inBuffer from = {t->in, t->in_len, 0};
    ZSTD_outBuffer to = {t->out, t->out_len, 0};
    size_t code = c->compresses ? ZSTD_compressStream2(c->stream, &to, &from,
                                                       t->is_last ? ZSTD_e_end : ZSTD_e_continue)
                                : ZSTD_decompressStream(c->stream, &to, &from);
    leave(t, from.size - from.pos, to.size - to.pos);
    t->ends_frame = !code;
    t->lacks_memory = ZSTD_getErrorCode(code) == ZSTD_error_memory_allocation;
    t->fault = ZSTD_isError(code) ? ZSTD_getErrorName(code) : NULL;
}

/* ---- xz ---- */

static bool xz_start(codec *c)
{
    return (c->compresses
                ? lzma_easy_encoder(c->stream, XZ_LEVEL, LZMA_CHECK_CRC64)
                : lzma_stream_decoder(c->stream, (uint64_t)LIMIT_XZ_MB << 20, 0)) == LZMA_OK;
}

static bool xz_open(codec *c)
{
    return (c->stream = mem_new(1, sizeof(lzma_stream))) && xz_start(c);
}

static void xz_close(codec *c)
{
    lzma_end(c->stream);
    mem_free(c->stream);
}

static void xz_run(codec *c, turn *t)
{
    lzma_stream *z = c->stream;
    z->next_in = (const uint8_t *)t->in;
    z->avail_in = t->in_len;
    z->next_out = (uint8_t *)t->out;
    z->avail_out = t->out_len;
    lzma_ret code = lzma_code(z, t->is_last ? LZMA_FINISH : LZMA_RUN);
    leave(t, z->avail_in, z->avail_out);
    t->ends_frame = code == LZMA_STREAM_END;
    t->lacks_memory = code == LZMA_MEM_ERROR || (t->ends_frame && !c->compresses && !xz_start(c));
    if (code != LZMA_OK && code != LZMA_STREAM_END && code != LZMA_BUF_ERROR)
        t->fault = code == LZMA_MEMLIMIT_ERROR  ? "its window is too large"
                   : code == LZMA_OPTIONS_ERROR ? "unknown options"
                                                : "data error";
}

/* ---- bzip2 ---- */

static bool bzip2_open(codec *c)
{
    c->stream = mem_new(1, sizeof(bz_stream));
    return c->stream && (c->compresses ? BZ2_bzCompressInit(c->stream, BZIP2_LEVEL, 0, 0)
                                       : BZ2_bzDecompressInit(c->stream, 0, 0)) == BZ_OK;
}

static void bzip2_close(codec *c)
{
    (c->compresses ? BZ2_bzCompressEnd : BZ2_bzDecompressEnd)(c->stream);
    mem_free(c->stream);
}

static void bzip2_run(codec *c, turn *t)
{
    bz_stream *z = c->stream;
    z->next_in = (char *)t->in;
    z->avail_in = t->in_len;
    z->next_out = t->out;
    z->avail_out = t->out_len;
    int code =
        c->compresses ? BZ2_bzCompress(z, t->is_last ? BZ_FINISH : BZ_RUN) : BZ2_bzDecompress(z);
    leave(t, z->avail_in, z->avail_out);
    t->ends_frame = code == BZ_STREAM_END;
    if (t->ends_frame && !c->compresses) {
        BZ2_bzDecompressEnd(z);
        code = BZ2_bzDecompressInit(z, 0, 0);
    }
    t->lacks_memory = code == BZ_MEM_ERROR;
    if (code < 0 && code != BZ_PARAM_ERROR) /* its word for a call with nothing to do */
        t->fault = "data error";
}

/* ---- Any of them ---- */

static const struct library {
    bool (*open)(codec *c);
    void (*close)(codec *c);
    void (*run)(codec *c, turn *t);
} libraries[] = {[COMPRESSION_GZIP] = {gzip_open, gzip_close, gzip_run},
                 [COMPRESSION_ZSTD] = {zstd_open, zstd_close, zstd_run},
                 [COMPRESSION_XZ] = {xz_open, xz_close, xz_run},
                 [COMPRESSION_BZIP2] = {bzip2_open, bzip2_close, bzip2_run}};

compression compression_of_name(slice *name)
{
    static const struct {
        char end[8];
        compression kind;
    } ends[] = {{".gz", COMPRESSION_GZIP},
                {".zst", COMPRESSION_ZSTD},
                {".zstd", COMPRESSION_ZSTD},
                {".xz", COMPRESSION_XZ},
                {".bz2", COMPRESSION_BZIP2}};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        size_t len = strlen(ends[i].end);
        if (name->len >= len && strncasecmp(name->at + name->len - len, ends[i].end, len) == 0) {
            name->len -= len;
            return ends[i].kind;
        }
    }
    return COMPRESSION_NONE;
}

bool codec_open(codec *c, compression kind, bool compresses)
{
    *c = (codec){.kind = kind, .compresses = compresses};
    return kind == COMPRESSION_NONE || libraries[kind].open(c);
}

void codec_close(codec *c)
{
    if (c->stream)
        libraries[c->kind].close(c);
    *c = (codec){0};
}

/* Gives the library up to a block, and room for a block. */
static turn take_turn(codec *c, slice *in, bool is_last, buf *out)
{
    if (!buf_reserve(out, LIMIT_BLOCK_BYTES))
        return (turn){.lacks_memory = true};
    unsigned n_given = in->len < LIMIT_BLOCK_BYTES ? (unsigned)in->len : LIMIT_BLOCK_BYTES;
    turn t = {in->at, out->at + out->len, n_given, LIMIT_BLOCK_BYTES,
              .is_last = is_last && n_given == in->len};
    libraries[c->kind].run(c, &t);
    *in = (slice){in->at + (n_given - t.in_len), in->len - (n_given - t.in_len)};
    out->len += LIMIT_BLOCK_BYTES - t.out_len;
    c->in_frame = !t.ends_frame;
    c->has_more = c->in_frame && (!t.out_len || t.is_last);
    return t;
}

sayso_status codec_expand(codec *c, slice *packed, buf *out, const char *name, sayso_error *error)
{
    /* Some tools pad an archive with zeros. */
    while (!c->in_frame && packed->len && !*packed->at)
        *packed = (slice){packed->at + 1, packed->len - 1};
    if (!packed->len && !c->has_more)
        return SAYSO_OK;
    turn t = take_turn(c, packed, false, out);
    if (t.lacks_memory)
        return error_memory(error);
    return t.fault
               ? error_set(error, SAYSO_ERROR_FORMAT, "%s is a damaged archive: %s", name, t.fault)
               : SAYSO_OK;
}

bool codec_compress(codec *c, slice text, bool is_last, buf *out)
{
    do {
        turn t = take_turn(c, &text, is_last, out);
        if (t.lacks_memory || t.fault)
            return false;
    } while (text.len || c->has_more);
    return true;
}
