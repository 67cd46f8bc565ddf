/* Unpacking a built-in pack when it is first used. It then stays for the life of the process, as
 * the library's own pages do, so that opening a language again costs nothing. */
#include "toolkit/registry/builtin_packs.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <zstd.h>

#include "core/host/host.h"
#include "core/pack/squeeze.h"
#include "core/script/script.h"

/* The pack follows it. */
typedef struct unpacked {
    _Alignas(64) const struct unpacked *next;
    const pack_header *card;
} unpacked;

static _Atomic(const unpacked *) all_unpacked;

static const card_contents *contents_of(const pack_header *card)
{
    pack_range section = card->sections[CARD_CONTENTS];
    return section.n ? (const void *)((const char *)card + section.first) : NULL;
}

/* Taking all the pages at once is quicker than a fault for each. */
static char *map_pages(size_t len)
{
    void *pages =
        mmap(NULL, len, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

static bool decompress(ZSTD_DCtx *zstd, const pack_header *card, char *out);

static bool decompress_after(ZSTD_DCtx *zstd, slice base, const pack_header *card, char *out)
{
    pack_range frame = card->sections[CARD_FRAME];
    size_t len = contents_of(card)->stored_bytes;
    return !ZSTD_isError(ZSTD_DCtx_refPrefix(zstd, base.at, base.len)) &&
           ZSTD_decompressDCtx(zstd, out, len, (const char *)card + frame.first, frame.n) == len;
}

static bool decompress(ZSTD_DCtx *zstd, const pack_header *card, char *out)
{
    const char *tag = contents_of(card)->base;
    if (!*tag)
        return decompress_after(zstd, (slice){0}, card, out);
    bool is_script = memcmp(card->magic, SCRIPT_MAGIC, sizeof card->magic) == 0;
    const pack_header *base =
        pack_find_among(is_script ? script_builtins : pack_builtins, tag)->bytes;
    if (!contents_of(base))
        return decompress_after(zstd, (slice){(const char *)base, base->size_bytes}, card, out);
    size_t len = contents_of(base)->stored_bytes;
    char *bytes = map_pages(len);
    bool ok = bytes && decompress(zstd, base, bytes) &&
              decompress_after(zstd, (slice){bytes, len}, card, out);
    if (bytes)
        munmap(bytes, len);
    return ok;
}

/* The stored bytes go at the end of the room, and are expanded where they lie. */
static bool unpack(const pack_header *card, char *room, size_t len)
{
    const card_contents *contents = contents_of(card);
    char *stored = room + (len - contents->stored_bytes) / PACK_ALIGN * PACK_ALIGN;
    ZSTD_DCtx *zstd = ZSTD_createDCtx();
    bool ok = zstd && decompress(zstd, card, stored);
    ZSTD_freeDCtx(zstd);
    return ok && (!contents->is_squeezed ||
                  squeezed_expand((slice){stored, contents->stored_bytes}, room));
}

static const void *find_unpacked(const unpacked *list, const pack_header *card)
{
    while (list && list->card != card)
        list = list->next;
    return list ? list + 1 : NULL;
}

/* Two threads may both unpack a pack; the first to finish publishes its copy. */
const void *host_whole_pack(const void *builtin_bytes)
{
    const pack_header *card = builtin_bytes;
    const card_contents *contents = contents_of(card);
    const unpacked *list = atomic_load(&all_unpacked);
    const void *whole = contents ? find_unpacked(list, card) : card;
    if (whole)
        return whole;
    size_t len =
        contents->is_squeezed ? squeezed_room(contents->plain_bytes) : contents->plain_bytes;
    unpacked *fresh = (unpacked *)map_pages(sizeof *fresh + len);
    if (!fresh)
        return NULL;
    for (bool ok = unpack(card, (char *)(fresh + 1), len); ok && !whole;
         whole = find_unpacked(list, card)) {
        *fresh = (unpacked){list, card};
        if (atomic_compare_exchange_strong(&all_unpacked, &list, fresh))
            return fresh + 1;
    }
    munmap(fresh, sizeof *fresh + len);
    return whole;
}
