/* The bytes of a pack of either kind: putting sections behind a header, and bringing whatever was
 * stored to the plain form of this version. */
#ifndef SAYSO_CORE_PACK_PACK_BYTES_H
#define SAYSO_CORE_PACK_PACK_BYTES_H

#include "core/pack/pack_format.h"
#include "core/text/buf.h"
#include "sayso.h"

/* What tells the two kinds of pack apart: a grammar's, and that of script rules. */
typedef struct pack_kind {
    const char *magic;
    const char *if_foreign; /* the complaint about any other file */
} pack_kind;

/* What the header of a whole pack should hold. */
static inline uint64_t pack_checksum(const void *bytes, size_t len)
{
    size_t start = offsetof(pack_header, sections);
    return slice_hash((slice){(const char *)bytes + start, len - start});
}

/* Adds a plain pack to an empty buffer, all but its checksum. The buffer fails at 4 GB. */
void pack_assemble(const char *magic, const slice *sections, size_t n_sections, buf *out);

/* Verifies the header and checksum of a stored pack, and puts a plain one of this version in its
 * place, whose sections lie inside it. `name` is for messages. */
sayso_status pack_make_plain(buf *bytes, const char *name, const pack_kind *kind,
                             sayso_error *error);

/* For pack_make_plain(): adds a pack of version 1, brought up to date, to an empty buffer. */
void pack_migrate(const pack_header *old, buf *out);

#endif
