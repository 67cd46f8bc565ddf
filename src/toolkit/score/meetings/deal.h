/* Dealing one stream of words out among speakers who may talk at once. */
#ifndef SAYSO_TOOLKIT_SCORE_MEETINGS_DEAL_H
#define SAYSO_TOOLKIT_SCORE_MEETINGS_DEAL_H

#include "toolkit/score/compare/graph.h"

enum { DEAL_LANES = 8 };

#define NO_SEGMENT UINT32_MAX

/* A word of the reference, with the times of its segment. */
typedef struct lane_word {
    interval time;
    uint32_t key, segment;
} lane_word;

/* Segments that follow one another. */
typedef VEC(lane_word) lane;

/* A word of the hypothesis. */
typedef struct dealt_word {
    interval time;    /* it may go to a segment that this touches */
    uint32_t key;     /* NO_WORD takes no word's place */
    uint32_t source;  /* the caller's */
    uint32_t segment; /* the outcome: that of the word it is aligned with, or NO_SEGMENT */
    bool is_match;
} dealt_word;

typedef VEC(dealt_word) dealt_words;

/* Aligns the words with all the lanes at once. False if memory ran out. */
bool deal_words(const lane *lanes, size_t n_lanes, dealt_words *words);

#endif
