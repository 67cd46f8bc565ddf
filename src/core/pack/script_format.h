/* The layout of a script pack, which holds the rules of clean, fold and graphemes. It has the
 * header and the conventions of pack_format.h, and sections of its own.
 *
 * Each job is one deterministic automaton over classes of characters. A rewriting automaton reads
 * a whole line, and accepts wherever a row's left context, match and right context have just
 * passed. The splitting automaton reads one piece. State 0 is dead, and class 0 is the line break.
 */
#ifndef SAYSO_CORE_PACK_SCRIPT_FORMAT_H
#define SAYSO_CORE_PACK_SCRIPT_FORMAT_H

#include "core/pack/pack_format.h"

#define SCRIPT_MAGIC "SAYSOSCR"

enum { SCRIPT_N_BLOCKS = 0x110000 >> PACK_BLOCK_BITS };

/* New ones go last. */
#define SCRIPT_SECTIONS(X)                                                                         \
    X(SCRIPT_INFO, info, script_info)                                                              \
    X(SCRIPT_STRINGS, strings, char)                                                               \
    X(SCRIPT_BLOCKS, blocks, uint16_t)                                                             \
    X(SCRIPT_CLASSES, classes, uint16_t)                                                           \
    X(SCRIPT_CLASS_FLAGS, class_flags, uint8_t)                                                    \
    X(SCRIPT_MOVES, moves, uint16_t)                                                               \
    X(SCRIPT_ENDINGS, endings, pack_range)                                                         \
    X(SCRIPT_STATE_SETS, state_sets, uint8_t)                                                      \
    X(SCRIPT_LISTS, lists, uint32_t)                                                               \
    X(SCRIPT_RULES, rules, script_rule)                                                            \
    X(SCRIPT_ROWS, rows, script_row)                                                               \
    X(SCRIPT_ITEMS, items, script_item)                                                            \
    X(SCRIPT_ENTRIES, entries, script_entry)

typedef enum script_section {
#define X(id, name, type) id,
    SCRIPT_SECTIONS(X)
#undef X
        SCRIPT_N_SECTIONS
} script_section;

typedef enum script_job { SCRIPT_CLEAN, SCRIPT_FOLD, SCRIPT_SPLIT, SCRIPT_PARTS } script_job;

enum { SCRIPT_N_JOBS = SCRIPT_PARTS + 1 };

/* A move is a state, and what is true on getting there. */
enum {
    SCRIPT_MOVE_STATE = 0x1FFF,
    SCRIPT_MOVE_PLAIN =
        0x2000, /* printable ASCII sets off nothing, and its last bytes pick a state */
    SCRIPT_MOVE_OPEN = 0x4000,   /* a row may yet change a character that has been read */
    SCRIPT_MOVE_ACCEPTS = 0x8000 /* a row has ended */
};

/* How many bytes that takes. Two let a row ask for a digit and a hyphen before it. */
enum { SCRIPT_PLAIN_MEMORY = 2 };

/* What NFC can do to a class. A pair of characters may need it only if the first one's JOINS bits,
 * moved up by SCRIPT_CHAR_SHIFT, meet the second one's flags. */
enum {
    SCRIPT_CHAR_COMPOSES = 1,  /* with what follows, or it has parts that might */
    SCRIPT_CHAR_LAST_MARK = 2, /* it is a mark, so that another may have to pass it */
    SCRIPT_CHAR_JOINS = 3,
    SCRIPT_CHAR_SHIFT = 2,
    SCRIPT_CHAR_SECOND = 4, /* it may compose with what precedes */
    SCRIPT_CHAR_MARK = 8,
    SCRIPT_CHAR_NEVER_NFC = 16,
    SCRIPT_CHAR_UNSTABLE = SCRIPT_CHAR_SECOND | SCRIPT_CHAR_MARK | SCRIPT_CHAR_NEVER_NFC
};

typedef struct script_machine {
    uint32_t n_classes; /* 0 if the pack leaves this job to the default pack */
    uint32_t n_states;
    uint32_t start;       /* a move */
    uint32_t blocks;      /* SCRIPT_BLOCKS: for every 128 characters, a block of SCRIPT_CLASSES */
    uint32_t class_flags; /* SCRIPT_CLASS_FLAGS: one for each class */
    uint32_t moves;       /* SCRIPT_MOVES: a row for each state */
    uint32_t endings; /* SCRIPT_ENDINGS: for each class, SCRIPT_LISTS of the rows that it can end */
    pack_range rules, rows;
} script_machine;

enum {
    SCRIPT_RULE_REPAIR = 1,
    SCRIPT_RULE_OFF = 2,      /* until it is asked for */
    SCRIPT_RULE_COSMETIC = 4, /* what it changes is well formed, so speak leaves it */
    SCRIPT_RULE_LIST = 8,     /* a part that can occur several times */
    SCRIPT_RULE_ALWAYS = 16   /* a part that is shown even when it is empty */
};

typedef struct script_rule {
    uint32_t name; /* string */
    uint32_t flags;
} script_rule;

typedef struct script_row {
    uint32_t rule;
    uint32_t states; /* SCRIPT_STATE_SETS: a bit for each state from which its last character ends
                        it; for a piece, each state where it has ended */
    uint8_t n_matched, n_ahead; /* characters of the match, and of the right context after it */
    uint8_t needs_twins;        /* the first and the last matched character must be the same */
    uint8_t only_reports;
    pack_range items;
} script_row;

/* A piece of what a row writes. */
typedef struct script_item {
    uint32_t position; /* of a matched character, from 1; or 0 for the string `text` */
    uint32_t text;
    pack_range entries; /* what to write for it, if not itself; the row needs it to be listed */
} script_item;

typedef struct script_entry {
    int32_t code_point; /* sorted */
    uint32_t text;      /* string */
} script_entry;

typedef struct script_info {
    uint32_t tag, name; /* strings */
    script_machine machines[SCRIPT_N_JOBS];
} script_info;

#endif
