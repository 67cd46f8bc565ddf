/* The names that fields commonly have, and the looks of ids, numbers and text. */
#include "toolkit/formats/names.h"

#include <utf8proc.h>

enum { MAX_NAME_BYTES = 48, MAX_NAME_WORDS = 4 };

static const char *const lists[N_NAME_KINDS] = {
    [NAME_TEXT] = " text sentence transcript transcription rawtext content caption rawcontent "
                  "utterance reference ",
    [NAME_REFERENCE] = " reference ref target groundtruth references refs ",
    [NAME_HYPOTHESIS] = " predtext hypothesis hyp prediction pred predicted output hypotheses hyps "
                        "hypo predictions preds ",
    [NAME_TRUTH] = " truth gold gt true expected actual human manual correct tgt ground ",
    [NAME_SYSTEM] = " asr stt system sys recognized recognised decoded generated candidate result "
                    "mt translation whisper model automatic auto machine ",
    [NAME_PROSE] = " phrase line message tweet comment review body title description question "
                   "answer prompt source src input original normalized written spoken note notes "
                   "texts sentences transcripts transcriptions ",
    [NAME_ID] = " id uttid utteranceid utt key audiofilepath path filename wavfilename file audio "
                "audiopath audiofile audiofilename audioid filepath fileid wav wavpath clip clipid "
                "segmentid sampleid uid uuid ",
    [NAME_PLACE] =
        " offset start starttime begin begintime channel segment chunk turn end endtime ",
    [NAME_MEASURE] = " duration length len size score confidence wer cer time rtf latency count "
                     "seconds votes rating weight logprob rate errors words tokens chars ",
    [NAME_LABEL] = " label labels class category speaker spk gender age accent lang language "
                   "locale name date index idx no number type split sentiment emotion intent "
                   "topic author user url code recording unnamed "};

/* ---- Names ---- */

static bool is_letter(char byte)
{
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

/* Cuts off a character. A byte that starts none counts as one. */
static int32_t next_char(slice *text)
{
    int32_t c;
    utf8proc_ssize_t len =
        utf8proc_iterate((const utf8proc_uint8_t *)text->at, (utf8proc_ssize_t)text->len, &c);
    if (len < 1) {
        c = (unsigned char)*text->at;
        len = 1;
    }
    *text = (slice){text->at + len, text->len - (size_t)len};
    return c;
}

/* The next character that counts in a name, in lower case; -1 at the end. */
static int32_t next_in_name(slice *name)
{
    while (name->len) {
        int32_t c = next_char(name);
        if (c > ' ' && c != '_' && c != '-' && c != 0xA0 && c != 0xFEFF && c != 0x200B)
            return utf8proc_tolower(c);
    }
    return -1;
}

bool names_match(slice a, slice b)
{
    for (int32_t c; (c = next_in_name(&a)) == next_in_name(&b);)
        if (c < 0)
            return true;
    return false;
}

size_t name_rank_in(const char *list, slice name)
{
    char key[MAX_NAME_BYTES + 3] = " ";
    size_t len = 1;
    for (int32_t c; (c = next_in_name(&name)) >= 0; key[len++] = (char)c)
        if (c >= 0x80 || len > MAX_NAME_BYTES)
            return 0;
    key[len] = ' ';
    const char *found = strstr(list, key);
    return found ? (size_t)(found - list) + 1 : 0;
}

size_t name_rank(name_kind kind, slice name)
{
    return name_rank_in(lists[kind], name);
}

static unsigned kinds_of_word(slice word)
{
    unsigned kinds = 0;
    for (int kind = 0; kind < N_NAME_KINDS; kind++)
        kinds |= name_rank((name_kind)kind, word) ? 1U << kind : 0;
    return kinds;
}

/* Cuts off a run of letters, which a capital after a small letter ends: "refText". */
static bool next_word(slice *rest, slice *word)
{
    while (rest->len && !is_letter(*rest->at) && !(*rest->at & 0x80))
        *rest = (slice){rest->at + 1, rest->len - 1};
    const char *at = rest->at;
    size_t len = 0;
    while (len < rest->len && (is_letter(at[len]) || at[len] & 0x80) &&
           !(len && at[len - 1] >= 'a' && at[len] >= 'A' && at[len] <= 'Z'))
        len++;
    *word = (slice){at, len};
    *rest = (slice){at + len, rest->len - len};
    return len > 0;
}

unsigned name_kinds(slice name)
{
    unsigned kinds = kinds_of_word(name);
    if (kinds || name.len > MAX_NAME_BYTES)
        return kinds;
    for (slice word; next_word(&name, &word);)
        kinds |= kinds_of_word(word);
    return kinds;
}

bool name_is_known(slice name)
{
    if (!name_is_plausible(name))
        return false;
    if (kinds_of_word(name))
        return true;
    bool is_phrase = memchr(name.at, ' ', name.len) != NULL;
    size_t n_known = 0;
    size_t n_words = 0;
    /* "speaker_2" and "file1" are as often ids. */
    if (cell_kind_of(name) != CELL_WORD && !is_phrase)
        return false;
    for (slice word; next_word(&name, &word); n_words++)
        n_known += kinds_of_word(word) != 0;
    return n_known && (!is_phrase || n_known == n_words);
}

bool name_is_plausible(slice cell)
{
    size_t n_words = 1;
    if (!cell.len || cell.len > MAX_NAME_BYTES || !(is_letter(*cell.at) || *cell.at & 0x80) ||
        cell_kind_of(cell) == CELL_FILE)
        return false;
    for (size_t i = 0; i < cell.len; i++) {
        n_words += cell.at[i] == ' ';
        if (strchr("?!$,;|\"\t\n", cell.at[i]))
            return false;
    }
    return n_words <= MAX_NAME_WORDS && cell.at[cell.len - 1] != '.';
}

/* ---- Values ---- */

static bool names_a_recording(slice cell)
{
    const char *dot = memrchr(cell.at, '.', cell.len);
    return dot && dot > cell.at &&
           name_rank_in(" wav flac mp3 ogg opus m4a aac sph webm mp4 mkv pcm wma aiff amr ",
                        (slice){dot + 1, (size_t)(cell.at + cell.len - dot - 1)});
}

/* Thai, Lao, Burmese, Khmer, kana and Han: a few of these make a phrase without a space. */
static bool is_dense(int32_t c)
{
    return (c >= 0xE00 && c < 0x10A0) || (c >= 0x1780 && c < 0x1800) || (c >= 0x3040 && c < 0xA000);
}

cell_kind cell_kind_of(slice cell)
{
    enum { GLANCE_BYTES = 256, MIN_DENSE = 5 };
    if (!cell.len)
        return CELL_EMPTY;
    if (names_a_recording(cell))
        return CELL_FILE;
    size_t n_digits = 0;
    size_t n_others = 0;
    size_t n_dense = 0;
    bool has_space = false;
    for (slice rest = {cell.at, cell.len < GLANCE_BYTES ? cell.len : GLANCE_BYTES}; rest.len;) {
        int32_t c = next_char(&rest);
        bool is_space = c == ' ' || c == '\n' || c == 0xA0;
        bool is_digit = c >= '0' && c <= '9';
        has_space |= is_space;
        n_digits += is_digit;
        n_others += !is_space && !is_digit && (c >= 0x80 || !strchr("+-.,:/%", c));
        n_dense += is_dense(c);
    }
    if (n_digits && !n_others)
        return CELL_NUMBER;
    if (has_space || n_dense >= MIN_DENSE)
        return CELL_PHRASE;
    return n_digits && (is_letter(*cell.at) || byte_is_digit(*cell.at) || strchr("/._", *cell.at))
               ? CELL_CODE
               : CELL_WORD;
}

/* What a token is made of. */
typedef struct makeup {
    size_t n_letters, n_digits, n_runs; /* of digits */
    size_t n_joints;
    size_t padded_len; /* of the longest run of digits that starts with 0 */
    bool has_underscore, has_other;
} makeup;

static makeup makeup_of(slice token)
{
    makeup m = {0};
    for (size_t pos = 0; pos < token.len;) {
        size_t len = slice_count_digits((slice){token.at + pos, token.len - pos});
        char byte = token.at[pos];
        pos += len ? len : 1;
        m.n_digits += len;
        m.n_runs += len > 0;
        m.padded_len = byte == '0' && len > m.padded_len ? len : m.padded_len;
        m.has_underscore |= byte == '_';
        if (is_letter(byte))
            m.n_letters++;
        else if (byte && strchr("_-.+/\\:=@#~", byte))
            m.n_joints++;
        else
            m.has_other |= !len && !(byte & 0x80);
    }
    return m;
}

id_evidence id_evidence_of(slice token)
{
    if (!token.len || memchr(token.at, ',', token.len) || memchr(token.at, '|', token.len))
        return ID_NONE;
    if (names_a_recording((slice){token.at, token.len - (token.at[token.len - 1] == ':')}))
        return ID_CLEAR;
    makeup m = makeup_of(token);
    if (m.has_other || token.at[token.len - 1] == '.' || (!m.n_digits && !m.has_underscore))
        return ID_NONE;
    if (!m.n_digits)
        return ID_POSSIBLE;
    bool is_long = token.len > strlen("2024-01-31");
    if (m.has_underscore || (m.n_letters && m.padded_len >= 3) ||
        (is_long && m.padded_len >= 4 && *token.at != '+'))
        return ID_CLEAR;
    for (size_t i = 0; i < token.len; i++)
        if (token.at[i] & 0x80)
            return ID_POSSIBLE;
    return is_letter(*token.at) || (is_long && m.n_joints) ||
                   (m.n_letters && m.n_runs > 1 && !m.n_joints && m.n_digits >= 4)
               ? ID_LIKELY
               : ID_POSSIBLE;
}
