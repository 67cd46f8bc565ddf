/* The bytes of a pack. */
#include "core/pack/pack_bytes.h"

#include "core/pack/squeeze.h"
#include "core/text/error.h"

static void pad(buf *bytes)
{
    buf_add(bytes, (char[PACK_ALIGN]){0}, (size_t)pack_aligned(bytes->len) - bytes->len);
}

void pack_assemble(const char *magic, const slice *sections, size_t n_sections, buf *out)
{
    pack_header header = {.version = PACK_VERSION};
    memcpy(header.magic, magic, sizeof header.magic);
    buf_add(out, &header, sizeof header);
    pad(out);
    for (size_t i = 0; i < n_sections; i++) {
        header.sections[i] = (pack_range){(uint32_t)out->len, (uint32_t)sections[i].len};
        buf_add(out, sections[i].at, sections[i].len);
        pad(out);
    }
    header.size_bytes = (uint32_t)out->len;
    out->failed |= header.size_bytes != out->len;
    if (!out->failed)
        memcpy(out->at, &header, sizeof header);
}

static bool sections_lie_inside(const pack_header *header)
{
    for (const pack_range *s = header->sections; s < header->sections + PACK_MAX_SECTIONS; s++)
        if (s->first % PACK_ALIGN || (uint64_t)s->first + s->n > header->size_bytes)
            return false;
    return true;
}

static const char *fault_of(slice bytes, const pack_kind *kind)
{
    const pack_header *header = (const void *)bytes.at;
    if (bytes.len < 8 || memcmp(header->magic, kind->magic, 8) != 0)
        return kind->if_foreign;
    if (bytes.len < sizeof *header)
        return "the pack is cut short";
    if (header->version > PACK_VERSION)
        return "the pack's format is newer than this version of sayso";
    if (bytes.len < header->size_bytes)
        return "the pack is cut short";
    if (header->checksum != pack_checksum(bytes.at, bytes.len))
        return "the pack is damaged: its checksum is wrong";
    if (header->flags & ~(uint32_t)PACK_IS_SQUEEZED)
        return "the pack's format is newer than this version of sayso";
    bool is_sound = header->flags & PACK_IS_SQUEEZED
                        ? header->version == PACK_VERSION && squeezed_plain_size(bytes)
                        : header->version && sections_lie_inside(header);
    return is_sound ? NULL : "the pack is damaged";
}

sayso_status pack_make_plain(buf *bytes, const char *name, const pack_kind *kind,
                             sayso_error *error)
{
    slice stored = buf_slice(bytes);
    const pack_header *header = (const void *)stored.at;
    const char *fault = fault_of(stored, kind);
    buf plain = {0};
    if (fault)
        return error_set(error, SAYSO_ERROR_FORMAT, "%s: %s", name, fault);
    if (header->version < PACK_VERSION) {
        pack_migrate(header, &plain);
        if (!plain.failed)
            ((pack_header *)plain.at)->checksum = header->checksum;
    } else if (!(header->flags & PACK_IS_SQUEEZED)) {
        return SAYSO_OK;
    } else if (buf_reserve(&plain, squeezed_plain_size(stored))) {
        plain.len = squeezed_plain_size(stored);
        if (!squeezed_expand(stored, plain.at)) {
            buf_free(&plain);
            return error_set(error, SAYSO_ERROR_FORMAT, "%s: the pack is damaged", name);
        }
    }
    buf_free(bytes);
    *bytes = plain;
    return plain.failed ? error_memory(error) : SAYSO_OK;
}
