/* Writes a pack of any version in a form that the library can hold, as builtin_packs.h tells. */
#include <stdio.h>
#include <stdlib.h>
#include <zstd.h>

#include "core/pack/squeeze.h"
#include "core/script/script.h"
#include "toolkit/registry/builtin_packs.h"

static const char usage[] = "Usage: store-pack PACK OUTPUT plain\n"
                            "       store-pack PACK OUTPUT squeezed [BASE]\n"
                            "       store-pack PACK OUTPUT after-plain BASE\n";

/* Lower levels are three times as fast, but leave the library a twentieth larger. */
enum { LEVEL = 19, WINDOW_BITS = 26 };

static _Noreturn void fail(const char *what, const char *why)
{
    (void)fprintf(stderr, "store-pack: %s: %s\n", what, why);
    exit(1);
}

static slice finished(const buf *bytes)
{
    if (bytes->failed)
        fail("a pack", "out of memory");
    return buf_slice(bytes);
}

static bool is_script(slice bytes)
{
    return slice_starts_with(bytes, SCRIPT_MAGIC);
}

static slice read_plain(const char *path)
{
    FILE *file = fopen(path, "rb");
    buf bytes = {0};
    while (file && !feof(file) && !ferror(file) && buf_reserve(&bytes, 1 << 16))
        bytes.len += fread(bytes.at + bytes.len, 1, 1 << 16, file);
    if (!file || !feof(file) || !bytes.at || fclose(file) != 0)
        fail(path, "cannot be read");
    const pack_kind kind = {is_script(buf_slice(&bytes)) ? SCRIPT_MAGIC : PACK_MAGIC, "not a pack"};
    sayso_error error;
    if (pack_make_plain(&bytes, path, &kind, &error) != SAYSO_OK)
        fail(path, error.message);
    ((pack_header *)bytes.at)->checksum = pack_checksum(bytes.at, bytes.len);
    return finished(&bytes);
}

static slice squeezed(slice plain)
{
    buf bytes = {0};
    squeeze_pack((const pack_header *)plain.at, &bytes);
    return finished(&bytes);
}

static slice compressed(slice bytes, slice base)
{
    buf frame = {0};
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    if (!zstd || !buf_reserve(&frame, ZSTD_compressBound(bytes.len)))
        fail("zstd", "out of memory");
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_windowLog, WINDOW_BITS);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_enableLongDistanceMatching, base.len > 0);
    ZSTD_CCtx_refPrefix(zstd, base.at, base.len);
    frame.len = ZSTD_compress2(zstd, frame.at, frame.cap, bytes.at, bytes.len);
    if (ZSTD_isError(frame.len))
        fail("zstd", ZSTD_getErrorName(frame.len));
    ZSTD_freeCCtx(zstd);
    return finished(&frame);
}

/* ---- Cards ---- */

static slice section_of(slice plain, size_t section)
{
    pack_range range = ((const pack_header *)plain.at)->sections[section];
    return (slice){plain.at + range.first, range.n};
}

static void move_string(uint32_t *offset, slice from, buf *to)
{
    const char *text = from.at + *offset;
    *offset = (uint32_t)to->len;
    buf_add(to, text, strlen(text) + 1);
}

/* Changes the pack's own description, and so comes last. */
static void describe_grammar(slice plain, slice *sections)
{
    buf strings = {0};
    sections[PACK_INFO] = section_of(plain, PACK_INFO);
    pack_info *info = (pack_info *)sections[PACK_INFO].at;
    uint32_t *offsets[] = {&info->tag,     &info->name,   &info->coverage,   &info->steps,
                           &info->classes, &info->styles, &info->other_tags, &info->script};
    for (size_t i = 0; i < sizeof offsets / sizeof *offsets; i++)
        move_string(offsets[i], section_of(plain, PACK_STRINGS), &strings);
    sections[PACK_STRINGS] = finished(&strings);
}

static void describe_scripts(slice plain, slice *sections)
{
    buf strings = {0};
    slice old = section_of(plain, SCRIPT_STRINGS);
    sections[SCRIPT_INFO] = section_of(plain, SCRIPT_INFO);
    sections[SCRIPT_RULES] = section_of(plain, SCRIPT_RULES);
    script_info *info = (script_info *)sections[SCRIPT_INFO].at;
    move_string(&info->tag, old, &strings);
    move_string(&info->name, old, &strings);
    for (size_t i = 0; i < sections[SCRIPT_RULES].len / sizeof(script_rule); i++)
        move_string(&((script_rule *)sections[SCRIPT_RULES].at)[i].name, old, &strings);
    sections[SCRIPT_STRINGS] = finished(&strings);
}

static slice card_of(slice plain, bool is_squeezed, const char *base_path)
{
    slice stored = is_squeezed ? squeezed(plain) : plain;
    card_contents contents = {(uint32_t)plain.len, (uint32_t)stored.len, is_squeezed, ""};
    slice base = {0};
    if (base_path) {
        const char *name = strrchr(base_path, '/') ? strrchr(base_path, '/') + 1 : base_path;
        if (strcspn(name, ".") >= sizeof contents.base)
            fail(base_path, "the tag is too long");
        memcpy(contents.base, name, strcspn(name, "."));
        base = is_squeezed ? squeezed(read_plain(base_path)) : read_plain(base_path);
    }
    slice sections[PACK_MAX_SECTIONS] = {{0}};
    sections[CARD_CONTENTS] = (slice){(const char *)&contents, sizeof contents};
    sections[CARD_FRAME] = compressed(stored, base);
    (is_script(plain) ? describe_scripts : describe_grammar)(plain, sections);
    buf card = {0};
    pack_assemble(plain.at, sections, PACK_MAX_SECTIONS, &card);
    return finished(&card);
}

int main(int argc, char **argv)
{
    const char *form = argc == 4 || argc == 5 ? argv[3] : "";
    bool is_plain = strcmp(form, "plain") == 0 && argc == 4;
    bool is_squeezed = strcmp(form, "squeezed") == 0;
    if (!is_plain && !is_squeezed && (strcmp(form, "after-plain") != 0 || argc != 5)) {
        (void)fputs(usage, stderr);
        return 2;
    }
    slice plain = read_plain(argv[1]);
    slice bytes = is_plain ? plain : card_of(plain, is_squeezed, argv[4]);
    FILE *file = fopen(argv[2], "wb");
    if (!file || fwrite(bytes.at, 1, bytes.len, file) != bytes.len || fclose(file) != 0)
        fail(argv[2], "cannot be written");
    return 0;
}
