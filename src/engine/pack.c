/* Opening packs. */
#include "engine/pack.h"

#include <errno.h>
#include <stdio.h>

#include "text/error.h"

static char tag_char(char c)
{
    if (c >= 'A' && c <= 'Z')
        return (char)(c - 'A' + 'a');
    return (char)(c == '_' ? '-' : c);
}

const pack_builtin *pack_find_builtin(const char *tag)
{
    const pack_builtin *best = NULL;
    size_t best_len = 0;
    for (const pack_builtin *builtin = pack_builtins; builtin->tag; builtin++) {
        size_t len = 0;
        while (builtin->tag[len] && tag_char(builtin->tag[len]) == tag_char(tag[len]))
            len++;
        if (!builtin->tag[len] && (!tag[len] || tag_char(tag[len]) == '-') && len > best_len) {
            best = builtin;
            best_len = len;
        }
    }
    return best;
}

void pack_view(pack *p, const void *bytes)
{
    p->header = bytes;
#define X(id, name, type)                                                                          \
    p->name = (const void *)((const char *)bytes + p->header->sections[id].first);                 \
    p->counts[id] = p->header->sections[id].n / sizeof(type);
    PACK_SECTIONS(X)
#undef X
}

/* Reads no more than the header promises, so that a huge foreign file is refused at once. */
static void read_bytes(FILE *file, buf *bytes)
{
    size_t want = sizeof(pack_header);
    while (bytes->len < want && buf_reserve(bytes, 1 << 16)) {
        size_t n = fread(bytes->at + bytes->len, 1, 1 << 16, file);
        bytes->len += n;
        const pack_header *header = (const void *)bytes->at;
        if (!n || bytes->len < sizeof *header || memcmp(header->magic, PACK_MAGIC, 8) != 0)
            break;
        want = (size_t)header->size_bytes + 1;
    }
}

static const char *fault_of(pack *p)
{
    const pack_header *header = (const void *)p->file.at;
    size_t summed_from = offsetof(pack_header, sections);
    if (p->file.len < 8 || memcmp(header->magic, PACK_MAGIC, 8) != 0)
        return "not a pack; `sayso compile` makes one from a grammar";
    if (p->file.len < sizeof *header)
        return "the pack is cut short";
    if (header->version != PACK_VERSION)
        return "the pack's format is newer than this version of sayso";
    if (p->file.len < header->size_bytes)
        return "the pack is cut short";
    if (header->checksum !=
        slice_hash((slice){p->file.at + summed_from, p->file.len - summed_from}))
        return "the pack is damaged: its checksum is wrong";
    for (size_t i = 0; i < PACK_N_SECTIONS; i++) {
        pack_range section = header->sections[i];
        if (section.first % PACK_ALIGN || (uint64_t)section.first + section.n > p->file.len)
            return "the pack is damaged";
    }
    pack_view(p, header);
    return pack_is_sound(p) ? NULL : "the pack is damaged";
}

sayso_status pack_read_file(pack *p, const char *path, sayso_error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return error_set(error, SAYSO_ERROR_FILE, "%s: %s", path, strerror(errno));
    read_bytes(file, &p->file);
    int cause = ferror(file) ? errno : 0;
    (void)fclose(file);
    if (p->file.failed)
        return error_memory(error);
    if (cause)
        return error_set(error, SAYSO_ERROR_FILE, "%s: %s", path, strerror(cause));
    const char *fault = fault_of(p);
    return fault ? error_set(error, SAYSO_ERROR_FORMAT, "%s: %s", path, fault) : SAYSO_OK;
}

void pack_close(pack *p)
{
    buf_free(&p->file);
}

int32_t pack_look_up_fold(const pack *p, int32_t c)
{
    size_t low = 0;
    size_t high = p->counts[PACK_FOLDS];
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (p->folds[middle].from == c)
            return p->folds[middle].to;
        if (p->folds[middle].from < c)
            low = middle + 1;
        else
            high = middle;
    }
    return c;
}

slice pack_fold_text(const pack *p, slice text, buf *scratch)
{
    size_t pos = 0;
    while (pos < text.len && (unsigned char)text.at[pos] < 0x80)
        pos++;
    if (pos == text.len)
        return text;
    scratch->len = 0;
    buf_add(scratch, text.at, pos);
    while (pos < text.len)
        buf_add_char(scratch, pack_fold_char(p, utf8_next(text.at, &pos)));
    return buf_slice(scratch);
}
