/* What the ranker knows of a candidate. Stored trees refer to these by number. */
#ifndef SAYSO_TOOLKIT_RESPELL_FEATURES_H
#define SAYSO_TOOLKIT_RESPELL_FEATURES_H

enum {
    F_START, /* the score before any tree, from F_PRIOR and F_SPAN_CHANCE */

    /* The raw spelling alone. */
    F_RAW_SEEN,
    F_RAW_SQUEEZED_SEEN,
    F_RAW_KEPT, /* the prior of leaving it alone */
    F_RAW_AS_WORD,
    F_RAW_LISTED,
    F_RAW_LETTERS, /* per letter, the logarithm of its chance as a standard word */
    F_RAW_LENGTH,
    F_RAW_CASE,
    F_RAW_SHAPE,
    F_RAW_UNCHANGED,

    /* The candidate, wherever it stands. */
    F_PRIOR,
    F_PRIOR_BEHIND,
    F_KEEPS,
    F_KIND,
    F_SEEN,
    F_SEEN_SHARE,
    F_SEEN_EXACTLY,
    F_SQUEEZED_SHARE,
    F_PIECES,
    F_SEARCH_SHARE,
    F_WORD_GAIN, /* over the raw spelling, in the vocabulary */
    F_LETTERS,
    F_LETTERS_GAIN,
    F_AS_WORD,
    F_LISTED,
    F_N_WORDS,
    F_GROWTH,
    F_DISTANCE,
    F_CASE,
    F_CASE_CHANGE,
    F_EDIT_SEEN,
    N_WORD_FEATURES,

    /* Where it stands. */
    F_N_TOKENS = N_WORD_FEATURES,
    F_SPAN_BY_GAPS,
    F_SPAN_CHANCE,
    F_OPENS,
    F_TOKENS_AFTER,
    F_GAP_BEFORE,
    F_NEAR_WORDS,
    F_NEAR_CHANGED, /* the share of the words around that seem to need a change */
    F_NEAR_SURELY_CHANGED,
    F_NEAR_LETTERS,
    F_NEAR_CAPITALS,
    F_NEXT_CHANGED,
    F_IN_CONTEXT,
    F_LEFT_SEEN,
    F_RIGHT_SEEN,
    F_LEFT_FIT,
    F_RIGHT_FIT,
    F_LEFT_ENDING_FIT,
    F_RIGHT_ENDING_FIT,
    F_FIT_BEHIND,
    F_LEFT_EDIT_FIT,
    F_RIGHT_EDIT_FIT,
    F_CAPITAL_BY_WORD,
    F_CAPITAL_BY_ENDING,
    F_CAPITAL_BY_LEFT,
    N_FEATURES
};

#endif
