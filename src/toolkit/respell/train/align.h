/* Aligning a raw spelling with a standard one, letter by letter. */
#ifndef SAYSO_TOOLKIT_RESPELL_TRAIN_ALIGN_H
#define SAYSO_TOOLKIT_RESPELL_TRAIN_ALIGN_H

#include "toolkit/respell/tally.h"

/* In a link: the side that has no letter. */
enum { NO_LETTER = -1 };

typedef struct letter_link {
    int32_t raw, standard;
    uint32_t raw_at, standard_at; /* offsets; for NO_LETTER, that of the next letter */
} letter_link;

/* A zeroed one goes by edit distance, until it has learned. A failed allocation sticks. */
typedef struct letter_aligner {
    VEC(letter_link) links, raw, standard;
    VEC(uint8_t) moves;
    VEC(uint32_t) row;
    tally counts, costs;
    VEC(letter_link) kinds; /* each kind of link that was counted */
    bool failed;
} letter_aligner;

/* Fills in `links`; there are none after a failure. Case is ignored, and white space is one space.
 */
void letters_align(letter_aligner *a, slice raw, slice standard);

/* Counts the links just made, and then turns all the counts into costs. */
void letters_count(letter_aligner *a);
void letters_learn(letter_aligner *a);

void letter_aligner_free(letter_aligner *a);

#endif
