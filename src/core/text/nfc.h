/* NFC of one character and its marks, in linear time however many marks there are. */
#ifndef SAYSO_CORE_TEXT_NFC_H
#define SAYSO_CORE_TEXT_NFC_H

#include <stdint.h>

#include "core/text/buf.h"
#include "core/text/vec.h"

/* Zeroed, or with chars.n set to 0, it is empty. */
typedef struct nfc_unit {
    VEC(int32_t) chars, spare;
} nfc_unit;

/* Adds characters one by one, then leaves their NFC in unit->chars. False if memory ran out. */
bool nfc_add(nfc_unit *unit, int32_t c);
bool nfc_finish(nfc_unit *unit);

/* Adds the NFC of a whole text, with the unit as its working memory. */
void nfc_add_text(nfc_unit *unit, slice text, buf *out);

void nfc_free(nfc_unit *unit);

#endif
