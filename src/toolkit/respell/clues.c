/* Keys made from the surroundings of a letter, a gap or a word. */
#include "toolkit/respell/clues.h"

static void start(clues *out, uint64_t subject)
{
    out->keys[0] = subject;
    out->n = 1;
}

static void add(clues *out, uint64_t a, uint64_t b)
{
    out->keys[out->n] = key_of_three(out->keys[0] + out->n, a, b);
    out->n++;
}

void clues_of_letter(const spelled *word, size_t i, clues *out)
{
    static const uint8_t windows[][2] = {{1, 0}, {0, 1}, {1, 1}, {2, 0}, {0, 2}, {2, 1}, {1, 2},
                                         {2, 2}, {3, 0}, {0, 3}, {3, 1}, {1, 3}, {4, 0}, {0, 4}};
    uint64_t left[5] = {0}, right[5] = {0};
    for (size_t k = 1; k < COUNT_OF(left); k++) {
        left[k] = key_of(left[k - 1], k <= i ? (uint64_t)word->at[i - k] : 0);
        right[k] = key_of(right[k - 1], i + k < word->n ? (uint64_t)word->at[i + k] : 0);
    }
    start(out, key_of(KEY_LETTER, (uint64_t)word->at[i]));
    for (size_t w = 0; w < COUNT_OF(windows); w++)
        add(out, left[windows[w][0]], right[windows[w][1]]);
    size_t after = word->n - 1 - i;
    add(out, i < 3 ? i : 3, after < 3 ? after : 3);
    size_t same_before = 0, same_after = 0;
    while (same_before < 2 && same_before < i && word->at[i - same_before - 1] == word->at[i])
        same_before++;
    while (same_after < 2 && same_after < after && word->at[i + same_after + 1] == word->at[i])
        same_after++;
    add(out, same_before, same_after);
}

const raw_token *passage_token(passage p, size_t i)
{
    static const raw_token none = {.kind = TOKEN_PUNCTUATION};
    return i < p.n ? &p.at[i] : &none;
}

static uint64_t edge(const int32_t *letters, size_t n)
{
    uint64_t key = 0;
    for (size_t i = 0; i < n; i++)
        key = key << 21 | (uint64_t)letters[i];
    return key;
}

void clues_of_gap(passage p, size_t i, clues *out)
{
    static const uint8_t windows[][2] = {{1, 0}, {2, 0}, {3, 0}, {0, 1}, {1, 1},
                                         {1, 2}, {1, 3}, {2, 1}, {2, 2}};
    const raw_token *left = &p.at[i - 1], *right = &p.at[i];
    uint32_t gap = passage_gap(p, i);
    start(out, key_of_three(KEY_GAP, gap < 2 ? gap : 2, 3 * left->kind + right->kind));
    for (size_t w = 0; w < COUNT_OF(windows); w++)
        add(out, edge(left->tail, windows[w][0]), edge(right->head, windows[w][1]));
    add(out, left->key, 0);
    add(out, edge(left->tail, 1), right->key);
    add(out, left->key, right->key);

    /* A writer who breaks words after one letter does so throughout. */
    size_t n_alike = 0, n_near = 0;
    for (size_t k = i > 8 ? i - 8 : 0; k < i + 8 && k < p.n; k++, n_near++)
        n_alike += p.at[k].tail[0] == left->tail[0];
    add(out, edge(left->tail, 1), 6 * n_alike / (n_near + 2));
}

void clues_of_spelling(passage p, size_t first, size_t end, uint64_t raw, clues *out)
{
    size_t before = first - 1 - (passage_token(p, first - 1)->kind == TOKEN_BLANK);
    size_t after = end + (passage_token(p, end)->kind == TOKEN_BLANK);
    const raw_token *left = passage_token(p, before), *far_left = passage_token(p, before - 1);
    const raw_token *right = passage_token(p, after), *far_right = passage_token(p, after + 1);
    start(out, key_of(KEY_SPELLING, raw));
    add(out, left->key, 0);
    add(out, right->key, 0);
    add(out, far_left->key, 0);
    add(out, far_right->key, 0);
    add(out, left->key, right->key);
    add(out, left->key, far_left->key);
    add(out, right->key, far_right->key);
    for (size_t n = 1; n <= 2; n++) {
        add(out, edge(left->tail, n), 0);
        add(out, edge(right->tail, n), 0);
    }
    add(out, edge(right->head, 2), 0);
    add(out, edge(left->tail, 1), first && passage_gap(p, first) > 1);
    add(out, 3 * left->kind + right->kind, 2 * p.at[first].has_capital + right->has_capital);
}

bool passage_opens(passage p, size_t i)
{
    i -= i && p.at[i - 1].kind == TOKEN_BLANK;
    if (!i || is_address(passage_text(p, i - 1, i)))
        return true;
    int32_t last = p.at[i - 1].tail[0];
    return last == '.' || last == '!' || last == '?';
}

void capital_keys(passage p, size_t first, uint64_t word, uint64_t ending,
                  uint64_t out[N_CAPITAL_KEYS])
{
    uint64_t base = key_of(KEY_CAPITAL, passage_opens(p, first));
    out[0] = key_of(base, word);
    out[1] = key_of_three(base, ending, p.at[first].has_capital);
    out[2] = key_of_three(KEY_CAPITAL, passage_token(p, first - 1)->key, p.at[first].has_capital);
}
