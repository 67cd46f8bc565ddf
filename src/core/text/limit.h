/* Every limit of the library, with its reason. docs/reference/limits.md tells users of them. */
#ifndef SAYSO_CORE_TEXT_LIMIT_H
#define SAYSO_CORE_TEXT_LIMIT_H

enum {
    /* Steps in a pipeline. Real chains have two or three. */
    LIMIT_STEPS = 16,

    /* What a thread reads at a time: a millisecond's work, which stays in the core's cache. */
    LIMIT_BLOCK_BYTES = 64 * 1024,

    /* A longer line is streamed through the steps in pieces, and never held whole. */
    LIMIT_HELD_LINE_BYTES = 256 * 1024,

    /* Whatever is held whole: a row with fields, a line of a user's table, a line for a step that
     * works by lines, a JSON document. It is also what stops a small archive of one endless line.
     */
    LIMIT_ROW_BYTES = 256 << 20,

    /* What expanding an xz archive may take: a window of 2 GB, as zstd has, and a little more. */
    LIMIT_XZ_MB = 2049,

    /* How far the end of a quoted cell or of a subtitle is looked for. */
    LIMIT_CELL_BYTES = 16 << 20,

    /* Lines in which a table's header, or a JSON row with a field of text, is looked for. */
    LIMIT_HEADER_LINES = 30,

    /* Arrays and objects inside one another, in a row of JSON Lines. */
    LIMIT_JSON_DEPTH = 512,

    /* Languages that the rows of one job may name. Each thread keeps a result for each. */
    LIMIT_JOB_LANGUAGES = 2000,

    /* Different last-resort tokens that a report counts. Past that, the rarer half is forgotten. */
    LIMIT_COUNTED_TOKENS = 100000,

    /* An HTML tag or comment that scrub takes out, or a script with its tags. */
    LIMIT_MARKUP_BYTES = 4096,

    /* Threads in a job. Each holds a few blocks, and more than these only queue for the input. */
    LIMIT_THREADS = 32,

    /* Settled input that a stream keeps for a step to look back on. It covers LIMIT_REACH_BYTES. */
    LIMIT_CONTEXT_BYTES = 256,

    /* How far a rule's conditions see on either side: a dozen words, or five in an Indic script. */
    LIMIT_REACH_BYTES = 160,

    /* The longest span, which a long web address still fits. Longer tokens are read piecewise. */
    LIMIT_SPAN_BYTES = 1024,

    /* The longest span that starts this far inside an unbroken token. It keeps a megabyte of
     * "a.a.a." from being searched LIMIT_SPAN_BYTES deep at every dot. */
    LIMIT_INNER_SPAN_BYTES = 96,

    /* Words in a run of number words that `write` divides. A longer run stays as words, unless it
     * is one number. */
    LIMIT_RUN_WORDS = 48,

    /* Words that go on like an address or a code for longer are tried once, and not again from each
     * of them. It keeps "one dot one dot ..." cheap. */
    LIMIT_TANGLE_BYTES = 200,

    /* Fields in a rule, its conditions included: one bit each. */
    LIMIT_FIELDS = 32,

    /* Tables that the patterns of one grammar can name, and ways in which they ask dictionaries. */
    LIMIT_PATTERN_TABLES = 1024,

    /* Features and their values, together: one bit each, in sets that the walker copies. */
    LIMIT_FEATURE_BITS = 256,

    /* A word that a dictionary holds, or knows by its ending. */
    LIMIT_DICTIONARY_CHARS = 64,

    /* Groups in a rule's pattern: one for each field and each table that stands in it. */
    LIMIT_PATTERN_GROUPS = 255,

    /* Digits that a grammar's numbers can spell, which is past the decillions. */
    LIMIT_NUMBER_DIGITS = 40,

    /* Parts of a template, each of which takes a few hundred bytes of the stack. */
    LIMIT_TEMPLATE_PARTS = 1000,

    /* Hints in a rule. Each can double the search for a reading. */
    LIMIT_HINTS = 32,

    /* Readings of one neighbour that a hint tries. */
    LIMIT_HINT_READINGS = 8,

    /* The line whose readings are wanted, and the candidates for it. They are held whole. */
    LIMIT_LATTICE_LINE_BYTES = 4 * 1024 * 1024,
    LIMIT_CANDIDATES_BYTES = 16 * 1024 * 1024,

    /* Arcs in a line's lattice, at 32 bytes each, and up to 500 more in `check`. */
    LIMIT_LATTICE_ARCS = 2000000,

    /* Nodes that spell one span's readings, and steps taken to join them into words. A web address
     * of LIMIT_SPAN_BYTES, full of digits, takes a fifth of each. Past them a span keeps only its
     * default reading. */
    LIMIT_LATTICE_NODES = 1000000,
    LIMIT_LATTICE_STEPS = 4000000,

    /* In a longer field a reading may change its style on the way, as from "oh" to "zero". Keeping
     * to one would multiply a web address's lattice by every combination of styles. */
    LIMIT_ONE_STYLE_BYTES = 48,

    /* Different words that may leave one node of a lattice. Past that, as when a script without
     * spaces offers a choice at every digit, the arcs are single characters. */
    LIMIT_LATTICE_WORDS = 512,

    /* Readings that can be listed for one span. */
    LIMIT_LISTED_READINGS = 10000,

    /* Paths tried for each reading that is to be listed. Many may differ only in their commas. */
    LIMIT_PATHS_PER_READING = 100,

    /* How many words the search for the nearest reading looks to either side of its best guess.
     * The band narrows on a line so long that nodes times words would pass LIMIT_BAND_CELLS. */
    LIMIT_BAND_WORDS = 64,
    LIMIT_BAND_CELLS = 4 * 1024 * 1024,

    /* One utterance to score: some twenty hours of speech. Aligning takes up to a byte for each 64
     * pairs of words, and time for each 64 pairs of characters. An audit aligns characters, so
     * there the first limit counts those. */
    LIMIT_SCORE_WORDS = 200000,
    LIMIT_SCORE_BYTES = 4 * 1024 * 1024,

    /* How many words the choice of readings may move an alignment from that of the default ones,
     * and the pairs of nodes in that band, at 8 bytes each. */
    LIMIT_SCORE_BAND_WORDS = 32,
    LIMIT_SCORE_CELLS = 128 * 1024 * 1024,

    /* In an utterance with more pairs of nodes, two spans that each say more words and face one
     * another are compared by their default readings. A web address has thousands of nodes. */
    LIMIT_SCORE_FREE_CELLS = 1024 * 1024,
    LIMIT_SCORE_SPAN_WORDS = 24,

    /* Arcs followed from one word in search of a compound or a user's phrase. */
    LIMIT_PHRASE_STEPS = 1000,

    /* A longer word is neither respelled by rule nor made by joining others. */
    LIMIT_WORD_BYTES = 256,

    /* A "[tag]" or "(optional word)", and a "{ choice / of words }". Longer ones are plain text. */
    LIMIT_TAG_BYTES = 64,
    LIMIT_CHOICE_BYTES = 1024,

    /* Choices inside one another. Real transcripts have two at most. */
    LIMIT_CHOICE_DEPTH = 16,

    /* References for one utterance. Translation sets have up to sixteen. */
    LIMIT_REFERENCES = 32,

    /* Bootstrap resamples. More would not move the third digit of an interval. */
    LIMIT_RESAMPLES = 100000,

    /* Whisper's normalizer fails on a longer number; here it is ended, and another begun. */
    LIMIT_WHISPER_DIGITS = 4300,

    /* The speakers of one recording in cpWER, each of whom is aligned with each on the other side.
     */
    LIMIT_SPEAKERS = 64,

    /* Distinct words that a scorer remembers between comparisons, before it starts afresh. */
    LIMIT_REMEMBERED_WORDS = 500000,

    /* A longer run of tokens with no blank line is cut into sentences. */
    LIMIT_CONLL_SENTENCE_BYTES = 8 * 1024,

    /* A word that transliterate holds until its end. Unspaced Sanskrit needs a few KB. */
    LIMIT_TRANSLITERATED_WORD_BYTES = 1 << 20,

    /* What respell sees at a time: a long paragraph. A longer line is cut at a space. */
    LIMIT_RESPELL_WINDOW_BYTES = 16 * 1024,

    /* A longer word gets only the spellings that were seen for it. */
    LIMIT_RESPELL_WORD_CHARS = 48,

    /* Tokens that can become one word. A writer who breaks it after every vowel needs six. */
    LIMIT_RESPELL_JOINED_TOKENS = 6,

    /* Candidates that a thread keeps for words that may come again, at 220 bytes each. */
    LIMIT_RESPELL_CANDIDATES = 150000,

    /* Either side of a pair to learn from. Aligning them takes the product of their lengths. */
    LIMIT_RESPELL_PAIR_BYTES = 8 * 1024,

    /* Letter rules for one pair of languages. Each is tried at every letter. */
    LIMIT_RESPELL_HABITS = 1000,

    /* Steps that PCRE2 may take to split one span into its fields. */
    LIMIT_PATTERN_STEPS = 1000000,

    /* Characters in the match of a script rule's row, and in what must follow it. */
    LIMIT_ROW_CHARS = 8,

    /* Characters that clean and fold may read again, for each byte. Only rules that undo each other
     * come near it: the ligature that grows most needs six. */
    LIMIT_REWRITE_STEPS_PER_BYTE = 64,

    /* Characters that clean and fold hold when all of them change, as in a line of capitals; and
     * when a row is always under way too. No repair reaches further back. */
    LIMIT_WINDOW_CHARS = 256,
    LIMIT_OPEN_WINDOW_CHARS = 64 * 1024,

    /* A run of marks or of deleted characters, which NFC must see whole. */
    LIMIT_MARK_RUN_BYTES = 16 << 20,

    /* A user's lexicon: its text, the rows for one phrase, its patterns (each is one more pass over
     * the input), and PCRE2's steps from one place, which ".*.*" on two kilobytes stays within. */
    LIMIT_LEXICON_BYTES = 256 << 20,
    LIMIT_LEXICON_READINGS = 64,
    LIMIT_LEXICON_PATTERNS = 1000,
    LIMIT_LEXICON_PATTERN_STEPS = 10000000,

    /* A tag with attributes in plain text, which an <audio> with its address still fits. */
    LIMIT_ELEMENT_BYTES = 512,

    /* How far Markdown is read ahead: to the end of a link's text, and of anything else. */
    LIMIT_MARKDOWN_LINK_BYTES = 256,
    LIMIT_MARKDOWN_AHEAD_BYTES = 2048,

    /* The parts of a formula in one another, which are read by recursion. A bracket counts twice.
     */
    LIMIT_FORMULA_DEPTH = 48,

    /* A user's words for markup, which are searched row by row. */
    LIMIT_PHRASEBOOK_BYTES = 64 * 1024,

    /* The text of a say-as, which is held until a rule is known to obey it. */
    LIMIT_SAY_AS_BYTES = 512,

    /* In SSML: a tag, a comment or a whole <sub>, which is held; and elements in one another. */
    LIMIT_SSML_TAG_BYTES = 64 * 1024,
    LIMIT_SSML_DEPTH = 256,

    /* The most that the option "max-sentence" takes. A sentence is held until it ends. */
    LIMIT_SENTENCE_CHARS = 10000,

    /* For `match`: a phrase, label or context; all the distinct text that a model learns from,
     * whose places are stored in 32 bits; and the answers for one phrase, which are kept in order.
     */
    LIMIT_PHRASE_BYTES = 64 * 1024,
    LIMIT_MATCH_DATA_BYTES = 256 << 20,
    LIMIT_MATCHES = 1000,

    /* For `parse`: a line, a lexicon's text, its layers, the wordings that all its brackets stand
     * for, the units that one pattern can take, the text of a number, time or the like, and all
     * the values of a line, which templates could double in every layer. */
    LIMIT_PARSE_LINE_BYTES = 64 * 1024,
    LIMIT_PARSE_LEXICON_BYTES = 64 << 20,
    LIMIT_PARSE_LAYERS = 16,
    LIMIT_PARSE_WORDINGS = 1000000,
    LIMIT_PARSE_UNITS = 64,
    LIMIT_PARSE_VALUE_BYTES = 160,
    LIMIT_PARSE_VALUES_BYTES = 64 << 20,

    /* The moves of its automaton that a thread of `write` keeps, and their links, endings and bytes
     * of output. Past either it starts anew, so that it holds about 20 MB at most. */
    LIMIT_LISTENER_MOVES = 64 * 1024,
    LIMIT_LISTENER_PARTS = 384 * 1024,

    /* Arcs that the walker may follow for one span, in any direction. */
    LIMIT_WALK_STEPS = 2000000
};

#endif
