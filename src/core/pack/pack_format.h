/* The layout of a pack: flat arrays that the runtime reads in place. squeeze.h tells how they
 * are stored.
 *
 * Numbers are little-endian. A `string` is an offset into PACK_STRINGS, where it ends with a NUL.
 * Other fields are indexes into the section that their comment names. A `map` is the index of a
 * transducer's first state in PACK_STATES; state 0 has no paths. Shape 0 matches nothing, and
 * feature operation 0 changes nothing.
 */
#ifndef SAYSO_CORE_PACK_PACK_FORMAT_H
#define SAYSO_CORE_PACK_PACK_FORMAT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "core/pack/feature_set.h"
#include "core/text/limit.h"

#define PACK_MAGIC "SAYSOPAK"
#define PACK_NONE UINT32_MAX

enum {
    PACK_VERSION = 2, /* of script packs too */
    PACK_ALIGN = 16,
    PACK_MAX_SECTIONS = 47,
    PACK_SLACK_BYTES = 32, /* zeros that end the strings, highs and entries, to read in blocks */
    PACK_BLOCK_BITS = 7,   /* characters are classed in blocks of 128 */
    PACK_PLAIN_BITS = 16,  /* the filter of plain words has 2^16 buckets */
    PACK_WORD_BITS = 14,   /* the index of spoken words has 2^14 buckets */
    PACK_LINE_BREAK = 0    /* the class of CR, LF and the two edges of the text */
};

/* Each section's name, the runtime's name for it, and the type of its items. New ones go last. */
#define PACK_SECTIONS(X)                                                                           \
    X(PACK_INFO, info, pack_info)                                                                  \
    X(PACK_STRINGS, strings, char)                                                                 \
    X(PACK_LISTS, lists, uint32_t)                                                                 \
    X(PACK_FEATURES, features, pack_feature)                                                       \
    X(PACK_OPS, ops, pack_op)                                                                      \
    X(PACK_STATES, states, pack_state)                                                             \
    X(PACK_ARCS, arcs, pack_arc)                                                                   \
    X(PACK_ARC_HIGHS, arc_highs, char)                                                             \
    X(PACK_CHAR_BLOCKS, char_blocks, uint16_t)                                                     \
    X(PACK_CHAR_CLASSES, char_classes, uint8_t)                                                    \
    X(PACK_FOLDS, folds, pack_fold)                                                                \
    X(PACK_SHAPES, shapes, pack_shape)                                                             \
    X(PACK_COLUMNS, columns, uint8_t)                                                              \
    X(PACK_MOVES, moves, uint32_t)                                                                 \
    X(PACK_TABLE_SETS, table_sets, pack_table_set)                                                 \
    X(PACK_LEXICON, lexicon, pack_node)                                                            \
    X(PACK_PLAIN_WORDS, plain_words, uint32_t)                                                     \
    X(PACK_PAIRS, pairs, uint32_t)                                                                 \
    X(PACK_PATTERNS, patterns, pack_pattern)                                                       \
    X(PACK_CONDITIONS, conditions, pack_condition)                                                 \
    X(PACK_HINTS, hints, pack_hint)                                                                \
    X(PACK_ITEMS, items, pack_item)                                                                \
    X(PACK_TEMPLATES, templates, pack_template)                                                    \
    X(PACK_RULES, rules, pack_rule)                                                                \
    X(PACK_WORD_BUCKETS, word_buckets, uint16_t)                                                   \
    X(PACK_SPOKEN_WORDS, spoken_words, pack_word)                                                  \
    X(PACK_NUMERALS, numerals, pack_numeral)                                                       \
    X(PACK_DICTIONARIES, dictionaries, pack_dictionary)                                            \
    X(PACK_ENTRIES, entries, uint8_t)                                                              \
    X(PACK_MEANINGS, meanings, pack_meaning)                                                       \
    X(PACK_LOOKUPS, lookups, pack_lookup)                                                          \
    X(PACK_PIECES, pieces, pack_piece)

typedef enum pack_section {
#define X(id, name, type) id,
    PACK_SECTIONS(X)
#undef X
        PACK_N_SECTIONS
} pack_section;

typedef struct pack_range {
    uint32_t first, n;
} pack_range;

typedef struct pack_header {
    char magic[8];
    uint32_t version;
    uint32_t size_bytes;
    uint64_t checksum;                      /* slice_hash() of all that follows it */
    pack_range sections[PACK_MAX_SECTIONS]; /* in bytes from the start of the pack */
    uint32_t flags, unused;
} pack_header;

/* A pack with any other flag is refused as too new. */
enum { PACK_IS_SQUEEZED = 1 };

static inline uint64_t pack_aligned(uint64_t len)
{
    return (len + PACK_ALIGN - 1) / PACK_ALIGN * PACK_ALIGN;
}

/* ---- Features ---- */

typedef struct pack_op {
    feature_set free, keep; /* the new set is (old | free) & keep */
} pack_op;

typedef struct pack_feature {
    uint32_t name; /* string */
    uint32_t first_bit;
    pack_range values; /* PACK_LISTS of strings */
    uint32_t is_style;
} pack_feature;

/* ---- Transducers ---- */

typedef struct pack_state {
    uint32_t first_arc;
    uint16_t n_arcs;
    uint8_t is_final;
    uint8_t n_ranged; /* at least this many of the arcs have a range */
    uint32_t lengths; /* bit n: a path takes n more bytes (bit 31: that many or more) */
    uint32_t firsts;  /* bit b % 32: a path takes byte b next */
} pack_state;

/* Arcs stand in order of preference. Those with a range come first, sorted by it.
 * PACK_ARC_HIGHS repeats the `high` of each, so that eight can be compared at once. */
typedef struct pack_arc {
    uint32_t next;     /* PACK_STATES */
    uint32_t text;     /* in PACK_STRINGS, n_in bytes to take and then n_out to give */
    uint8_t low, high; /* a first byte to take, before the text; 0 and 0 for none */
    uint8_t n_in, n_out;
    uint16_t op;            /* PACK_OPS */
    uint8_t copies, unused; /* whether the first byte is given too */
} pack_arc;

/* ---- Characters, shapes and the lexicon ---- */

enum {
    PACK_CHAR_LETTER = 1,
    PACK_CHAR_DIGIT = 2,
    PACK_CHAR_WORD = 3,
    PACK_CHAR_FOLDS = 4,
    PACK_CHAR_UNSPACED = 8 /* a letter of a script without spaces: to `write`, a word by itself */
};

typedef struct pack_fold {
    int32_t from, to; /* sorted by `from` */
} pack_fold;

enum { PACK_TABLE_BITS = 128 };

/* The bits tell quickly that two sets do not meet. They are the whole set unless it has `members`,
 * which only that of the keys that end at a node may need. */
typedef struct pack_table_set {
    uint64_t bits[PACK_TABLE_BITS / 64]; /* table % PACK_TABLE_BITS */
    pack_range members;                  /* PACK_LISTS of tables */
} pack_table_set;

/* A state of a deterministic automaton over character classes and whole table entries. */
typedef struct pack_shape {
    uint32_t move;      /* the move that leads here */
    pack_range rules;   /* PACK_LISTS of the rules that match here, in order */
    pack_range tables;  /* PACK_LISTS: n pairs of a table and the shape that follows it */
    uint16_t table_set; /* PACK_TABLE_SETS: those same tables */
    uint16_t n_lookups; /* further pairs after those, of a PACK_LOOKUPS and a shape */
} pack_shape;

/* A shape has a row of PACK_MOVES: its own number, where its columns start in PACK_COLUMNS, and its
 * few different moves. The columns tell which of those each class takes; many shapes share them. */
enum { PACK_ROW_SHAPE, PACK_ROW_COLUMNS, PACK_ROW_MOVES };

/* A move is where a row starts, above two flags. The row of shape 0 starts at 0. */
enum {
    PACK_MOVE_ACCEPTS = 1, /* rules match at the shape that it reaches */
    PACK_MOVE_TABLES = 2,  /* its class may start a key or word that the shape it leaves takes */
    PACK_MOVE_FLAG_BITS = 2
};

/* A node of the trie that holds the keys of every table that a pattern names. It is a double array:
 * the child for a byte is at `base` plus that byte, if the node there has this one for its parent.
 */
typedef struct pack_node {
    uint32_t base, parent;
    uint16_t ends, below; /* PACK_TABLE_SETS: the tables with a key here, and here or further on */
} pack_node;

/* ---- Dictionaries ---- */

enum {
    PACK_DICTIONARY_CAPITALIZED = 1, /* it knows only words that start with a capital */
    PACK_DICTIONARY_COMPOUNDS = 2,   /* its words are endings too */
    PACK_DICTIONARY_GUESSES = 4      /* it has endings of some kind */
};

/* The fewest characters of a compound's known last part, and of what stands before that. */
enum { PACK_COMPOUND_LAST_CHARS = 3, PACK_COMPOUND_FIRST_CHARS = 2 };

/* Its keys are words and endings, folded, in lower case, spelled backwards and sorted. */
typedef struct pack_dictionary {
    pack_range blocks; /* PACK_LISTS: where each block of PACK_ENTRIES starts, and the last ends */
    uint32_t flags;
    uint32_t page;     /* the block of characters that take one byte in a key, as ASCII does */
    uint32_t longest;  /* the most characters of a word that it may know */
    uint32_t ascii[4]; /* a bit for each character of ASCII that such a word may hold */
} pack_dictionary;

/* An entry tells how many bytes its key shares with the one before it in its block, how many are
 * its own, and those. Its PACK_MEANINGS follows, seven bits at a time from the lowest. */
enum { PACK_ENTRY_N_SHARED, PACK_ENTRY_N_OWN, PACK_ENTRY_BYTES };

enum { PACK_MEANING_BYTES = 3, PACK_KEY_CHAR_BYTES = 3 };

typedef struct pack_meaning {
    pack_range as_word, as_ending; /* PACK_LISTS of PACK_OPS, one for each reading */
} pack_meaning;

/* The words of a dictionary that have a reading which an operation allows. */
typedef struct pack_lookup {
    uint32_t dictionary, op;
} pack_lookup;

/* Spells one character of a key, with no zero byte, and gives its length. */
static inline size_t pack_key_char(int32_t c, uint32_t page, uint8_t *bytes)
{
    if ((c >= ' ' && c < 0x80) || (uint32_t)c >> PACK_BLOCK_BITS == page) {
        bytes[0] = (uint8_t)(c < 0x80 ? c : c | 0x80);
        return 1;
    }
    bytes[0] = (uint8_t)(1 + c / (255 * 255));
    bytes[1] = (uint8_t)(1 + c / 255 % 255);
    bytes[2] = (uint8_t)(1 + c % 255);
    return PACK_KEY_CHAR_BYTES;
}

static inline size_t pack_key_char_len(uint8_t first)
{
    return first < ' ' ? PACK_KEY_CHAR_BYTES : 1;
}

/* ---- What the scanner may pass ---- */

enum { PACK_N_PLAIN_WORDS = (2 << PACK_PLAIN_BITS) / 32, PACK_N_PAIRS = (2 << 16) / 32 };

/* A plain word has these letters, and those of Latin-1 and Latin Extended-A. */
static inline bool pack_is_plain(int32_t c, bool is_first)
{
    return (c >= 'a' && c <= 'z') || (is_first && c >= 'A' && c <= 'Z');
}

enum { PACK_LATIN_FIRST = 0xC0, PACK_LATIN_1_END = 0x100, PACK_LATIN_END = 0x180 };

/* × and ÷ lie among those letters. */
static inline bool pack_is_latin(int32_t c)
{
    return c >= PACK_LATIN_FIRST && c < PACK_LATIN_END && c != 0xD7 && c != 0xF7;
}

/* Two bits for each pair of bytes, the first of which is not part of a plain word. */
enum {
    PACK_PAIR_STARTS = 1, /* a span may start with them */
    PACK_PAIR_JOINS = 2   /* a span that starts with any word before them may go on through them */
};

/* ---- Rules ---- */

/* A callout checks the last group: (?C5) and (?C{t500}) against a table, (?C{l5}) by a lookup. */
typedef struct pack_pattern {
    uint32_t source;   /* string, for PCRE2 */
    pack_range fields; /* PACK_LISTS: for each group, its field or PACK_NONE */
} pack_pattern;

typedef enum pack_side { PACK_LEFT, PACK_RIGHT, PACK_WHOLE } pack_side;

/* Further values of `negated`, for shapes that are not plainly wanted or unwanted beside a span. */
enum {
    PACK_CONDITION_JOINS = 2,   /* the rest of the span's last word */
    PACK_CONDITION_LINKS = 3,   /* of no rule: what may stand between two parts of one number */
    PACK_CONDITION_WITHOUT = 4, /* what may start at none of the span's words */
    PACK_CONDITION_CUE = 5,     /* one of those that stand in a row must hold */
    PACK_CONDITION_SETTLES = 6  /* a cue of a rule that guesses: it need not hold */
};

typedef struct pack_condition {
    uint32_t shape; /* read outwards from the span, so backwards on its left */
    uint32_t side, negated;
    uint32_t place; /* string: file and line */
} pack_condition;

typedef struct pack_hint {
    uint32_t shape, side; /* shape 0: the hint always applies */
    uint32_t op;
    uint32_t pattern, map; /* PACK_NONE, or how to find field 0 and what gives its features */
    uint32_t lookup;       /* 0, or one more than the PACK_LOOKUPS that gives them instead */
} pack_hint;

typedef enum pack_item_kind {
    PACK_ITEM_END,
    PACK_ITEM_TEXT,     /* the string `value` */
    PACK_ITEM_COPY,     /* `field` as it is */
    PACK_ITEM_MAP,      /* `field`, or no input, through the map `value`; `op` holds meanwhile */
    PACK_ITEM_FEATURES, /* `op`, from here on */
    PACK_ITEM_CHOICE,   /* `next`, or else `other` */
    PACK_ITEM_IF        /* `next` if the fields in the mask `value` are there; `other` if not */
} pack_item_kind;

/* A piece of a template. `next` and `other` are always earlier items. */
typedef struct pack_item {
    uint32_t kind, next, other;
    uint32_t field, value;
    uint32_t heard; /* the map that reads this piece backwards, or 0 */
    uint32_t op;
    uint32_t agree_field, agree_map; /* PACK_NONE, or a field whose text settles a feature */
} pack_item;

typedef struct pack_template {
    uint32_t item;
    uint32_t fields; /* mask: it applies only if no other field is there */
    uint32_t is_one_way;
} pack_template;

/* What a rule asks of its surroundings, in one direction. */
typedef struct pack_guard {
    pack_range conditions;
    uint32_t style; /* PACK_OPS */
} pack_guard;

/* A line of a rule that stands elsewhere, or a change to a definition that the rule uses. */
typedef struct pack_piece {
    uint32_t what, file; /* strings */
    uint32_t line;
} pack_piece;

/* A value of `is_write_only`: the rule also leaves the words that it hears as they are. */
enum { PACK_RULE_KEEPS_WORDS = 2 };

/* A rule with a mode is not in `write_order`: `write` uses it only when asked to. */
#define PACK_MODE_NAMES                                                                            \
    "fillers", "dictation", "telephone", "email", "code", "date", "money", "address"

enum {
    PACK_MODE_FILLERS = 1, /* each name has the next bit */
    PACK_MODE_DICTATION = 2,
    PACK_MODES = 0xFFFF,
    PACK_RULE_ATTACHES_LEFT = 1 << 16, /* no space stays on that side of what it writes */
    PACK_RULE_ATTACHES_RIGHT = 1 << 17
};

typedef struct pack_rule {
    uint32_t name, class_name, place; /* strings */
    uint32_t is_last_resort, is_write_only;
    uint32_t pattern;     /* PACK_NONE if the span need not be split */
    uint32_t whole_field; /* PACK_NONE, or the one field, which is the whole span */
    uint32_t keep_dot;    /* the shape on the right that makes a final dot end the sentence */
    uint32_t needed_word; /* string, or 0: `write` tries the rule only with this word ahead */
    pack_guard speaking, writing;
    pack_range hints, says, writes;
    pack_range pieces;
    uint32_t flags; /* its modes, and where it attaches */
    /* String: the class that it may be mistaken for, where no cue holds. PACK_NONE if it is sure,
     * and 0 if the rules that lose to it decide. */
    uint32_t guess;
} pack_rule;

enum { PACK_RULE_SET_WORDS = 4 };

/* Bit i % 256 stands for the i-th rule in the order for writing. */
typedef struct pack_rule_set {
    uint64_t bits[PACK_RULE_SET_WORDS];
} pack_rule_set;

/* Which rules `write` need try, at a word whose hash picks this in PACK_WORD_BUCKETS. */
typedef struct pack_word {
    pack_rule_set starts;  /* the rules that can start with it */
    pack_rule_set alone;   /* those of them that may need no other word */
    pack_rule_set follows; /* the rules whose second word it can be */
    pack_rule_set unlocks; /* the rules for which it is one of the words that they need */
} pack_word;

typedef struct pack_numeral {
    uint32_t name; /* string */
    uint32_t map;
} pack_numeral;

typedef struct pack_info {
    feature_set all_values, spare_bits, default_style;
    uint32_t tag, name, coverage, steps, classes, styles; /* strings */
    uint32_t other_tags, script;                          /* strings: "en-AU en-NZ", and "Latn" */
    uint32_t shape;                                       /* where every rule's pattern starts */
    uint32_t native_zero; /* the first of the ten digits of the language's own script */
    uint32_t n_classes;
    uint32_t lexicon_roots[2]; /* by pack_side: keys read leftwards, and rightwards */
    pack_range write_order;    /* PACK_LISTS of rules */
    pack_rule user_rules[2]; /* with no templates: they name the spans of phrases and of patterns */
    uint8_t class_flags[256]; /* PACK_CHAR_* */
    uint32_t knows_latin_1;   /* its filter of plain words does; that of version 1 does not */
} pack_info;

/* Hashes a word by its first eight bytes, which are in `head` in memory order. */
static inline uint32_t pack_hash_head(uint64_t head, unsigned n_bits)
{
    return (uint32_t)((head * 0x9E3779B97F4A7C15U) >> (64 - n_bits));
}

static inline uint32_t pack_hash_word(const char *word, size_t len, unsigned n_bits)
{
    uint64_t head = 0;
    memcpy(&head, word, len < sizeof head ? len : sizeof head);
    return pack_hash_head(head, n_bits);
}

/* The bit of PACK_PLAIN_WORDS that is set if a span may start with a word, where a space follows it
 * or where a pair does that does not join. */
static inline uint32_t pack_plain_bit(uint64_t head, bool before_sign)
{
    return pack_hash_head(head, PACK_PLAIN_BITS) * 2 + before_sign;
}

static inline unsigned pack_pair_flags(const uint32_t *pairs, const char *pair)
{
    unsigned index = (unsigned)(unsigned char)pair[0] << 8 | (unsigned char)pair[1];
    return pairs[index / 16] >> index % 16 * 2 & 3;
}

static inline const uint32_t *pack_row(const uint32_t *moves, uint32_t move)
{
    return moves + (move >> PACK_MOVE_FLAG_BITS);
}

static inline uint32_t pack_row_move(const uint32_t *row, const uint8_t *columns, size_t char_class)
{
    return row[PACK_ROW_MOVES + (size_t)columns[row[PACK_ROW_COLUMNS] + char_class]];
}

static inline bool pack_has_table(const uint32_t *lists, const pack_table_set *set, uint32_t table)
{
    if (!(set->bits[table % PACK_TABLE_BITS / 64] >> table % 64 & 1))
        return false;
    for (uint32_t i = 0; i < set->members.n; i++)
        if (lists[set->members.first + i] == table)
            return true;
    return !set->members.n && table < PACK_TABLE_BITS;
}

static inline bool pack_tables_meet(const pack_table_set *a, const pack_table_set *b)
{
    uint64_t common = 0;
    for (unsigned i = 0; i < PACK_TABLE_BITS / 64; i++)
        common |= a->bits[i] & b->bits[i];
    return common != 0;
}

#endif
