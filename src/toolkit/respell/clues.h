/* What the three choosers look at. */
#ifndef SAYSO_TOOLKIT_RESPELL_CLUES_H
#define SAYSO_TOOLKIT_RESPELL_CLUES_H

#include "toolkit/respell/chooser.h"
#include "toolkit/respell/spelling.h"
#include "toolkit/respell/tokens.h"

enum { GAP_STAYS, GAP_CLOSES };

/* For what letter i of a lower-case word becomes. */
void clues_of_letter(const spelled *word, size_t i, clues *out);

/* For whether token i belongs to the one before it. */
void clues_of_gap(passage p, size_t i, clues *out);

/* For the spelling of the tokens from `first` up to `end`, whose hash is `raw`. */
void clues_of_spelling(passage p, size_t first, size_t end, uint64_t raw, clues *out);

/* Token i, or a blank one outside the passage; an index below 0 has wrapped around. */
const raw_token *passage_token(passage p, size_t i);

/* The keys under which the capitals of a word are counted; key_of() one and whether it has one. */
enum { N_CAPITAL_KEYS = 3 };
void capital_keys(passage p, size_t first, uint64_t word, uint64_t ending,
                  uint64_t out[N_CAPITAL_KEYS]);

/* Whether token i starts a sentence, for all that its neighbours tell. */
bool passage_opens(passage p, size_t i);

#endif
