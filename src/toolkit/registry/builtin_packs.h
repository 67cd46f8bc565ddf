/* How the library holds its packs. tools/store_pack.c makes them so, and they are never read by
 * another build.
 *
 * The packs of the default language and of the default script rules are plain, and are used in
 * place. Any other is a card: a small pack of the same kind, with its description and no machines.
 * Its last sections hold the whole pack as a zstd frame, which may lean on another built-in pack
 * that is much like it: en-GB on en, or one basic grammar on another. The frame holds the squeezed
 * form, or the plain form if its base is plain.
 */
#ifndef SAYSO_TOOLKIT_REGISTRY_BUILTIN_PACKS_H
#define SAYSO_TOOLKIT_REGISTRY_BUILTIN_PACKS_H

#include "core/pack/pack_format.h"

enum { CARD_CONTENTS = PACK_MAX_SECTIONS - 2, CARD_FRAME };

typedef struct card_contents {
    uint32_t plain_bytes, stored_bytes; /* of the pack, and of what the frame holds */
    uint32_t is_squeezed;
    char base[52]; /* a tag, or empty */
} card_contents;

#endif
