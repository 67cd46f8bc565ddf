/* What a field's name, or the look of its value, says about what the field holds. */
#ifndef SAYSO_TOOLKIT_FORMATS_NAMES_H
#define SAYSO_TOOLKIT_FORMATS_NAMES_H

#include "core/text/buf.h"

typedef enum name_kind {
    NAME_TEXT,
    NAME_REFERENCE,
    NAME_HYPOTHESIS,
    NAME_TRUTH,  /* a reference, where no likelier field is */
    NAME_SYSTEM, /* a hypothesis, likewise */
    NAME_PROSE,  /* may hold text, but is not taken for it by its name alone */

    /* These hold no text. */
    NAME_ID,
    NAME_PLACE,   /* in a recording */
    NAME_MEASURE, /* such as a duration, which two rows may share by chance */
    NAME_LABEL,
    N_NAME_KINDS
} name_kind;

/* Whether two names are the same but for case, spaces, hyphens and underscores. */
bool names_match(slice a, slice b);

/* 0 unless the name is in the list, and less for an earlier one. A list has its names in lower
 * case, without hyphens or underscores, and with a space on both sides of each. */
size_t name_rank_in(const char *list, slice name);
size_t name_rank(name_kind kind, slice name);

/* The kinds of a name, or else of its words, as bits: "asr_text" is NAME_SYSTEM and NAME_TEXT. */
unsigned name_kinds(slice name);

static inline bool name_may_hold_text(slice name)
{
    return name_kinds(name) < 1U << NAME_ID;
}

/* Whether it is one that columns commonly have, as "speaker_2" and "Reference text" are. */
bool name_is_known(slice name);

/* Whether it is short and plain enough to be a column's. */
bool name_is_plausible(slice cell);

typedef enum cell_kind {
    CELL_EMPTY,
    CELL_NUMBER, /* also a date or a time */
    CELL_CODE,   /* letters and digits: "u17" */
    CELL_FILE,   /* of sound or video */
    CELL_WORD,
    CELL_PHRASE,
    N_CELL_KINDS
} cell_kind;

cell_kind cell_kind_of(slice cell);

static inline bool cell_is_code(cell_kind kind)
{
    return kind >= CELL_NUMBER && kind <= CELL_FILE;
}

/* How sure it is that a token is an id, and no word of a sentence. */
typedef enum id_evidence {
    ID_NONE,
    ID_POSSIBLE, /* "17", "a_b" */
    ID_LIKELY,   /* "u1", but also "B12" */
    ID_CLEAR     /* "utt_7", "a.wav", "1089-134686-0000" */
} id_evidence;

id_evidence id_evidence_of(slice token);

#endif
