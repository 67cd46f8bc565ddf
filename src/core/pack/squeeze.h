/* The squeezed form of a pack of either kind, in which it is stored and sent. The runtime reads the
 * plain form, whose records are wide and whose filters are nearly empty.
 *
 * The header is the plain pack's, but for its size, its checksum and PACK_IS_SQUEEZED. Each section
 * follows, padded with zeros to PACK_ALIGN and taken as records of 32-bit columns:
 *
 *   a byte    the number of columns; 0 if the section's bytes follow as they are
 *   a byte    for each column, what was subtracted from its numbers: a squeeze_guess
 *   groups    a byte that gives four numbers a length of 0, 1, 2 or 4 bytes, two bits each from the
 *             lowest, and then those bytes. A zero byte is followed by how many more groups of
 *             zeros there are.
 *
 * A difference has its sign in its lowest bit. SQUEEZE_SLACK_BYTES of zeros end the pack.
 */
#ifndef SAYSO_CORE_PACK_SQUEEZE_H
#define SAYSO_CORE_PACK_SQUEEZE_H

#include "core/pack/pack_format.h"
#include "core/text/buf.h"

typedef enum squeeze_guess {
    SQUEEZE_NOTHING,
    SQUEEZE_PREVIOUS, /* the same column of the record before */
    SQUEEZE_INDEX,    /* the record's own number */
    SQUEEZE_N_GUESSES
} squeeze_guess;

enum { SQUEEZE_SLACK_BYTES = 16 };

/* Adds the squeezed form of a plain pack to an empty buffer. */
void squeeze_pack(const pack_header *plain, buf *out);

/* The size of the plain form of a pack with a whole header, or 0 if that cannot be right. */
size_t squeezed_plain_size(slice squeezed);

/* Fills that many bytes. The checksum stays that of the stored form, to tell packs apart by.
 * False if the pack is damaged. */
bool squeezed_expand(slice squeezed, void *plain);

/* A sound pack that ends a block this long can be expanded to the start of the same block: a group
 * of 16 bytes never takes more than 17, so the writing stays behind the reading. */
static inline size_t squeezed_room(size_t plain_size)
{
    return plain_size + plain_size / 16 + 4096;
}

#endif
