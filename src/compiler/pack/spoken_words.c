/* The index that `write` scans with: which rules can start with which two spoken words, and which
 * later words they cannot do without, as a sum of money cannot without a currency. */
#include "compiler/pack/word_sets.h"

/* The fewer of a rule's first words a set has, the more rarely it is there by chance. */
static int overlap(const word_set *words, const word_set *firsts)
{
    int n = 0;
    for (size_t i = 0; i < COUNT_OF(words->bits); i++)
        n += __builtin_popcountll(words->bits[i] & firsts->bits[i]);
    return words->is_any ? INT32_MAX : n;
}

/* The most telling words of which every path from an item on says one. */
static word_set needed_from(packer *p, uint32_t index, const word_set *firsts, dict *known)
{
    const pack_item *item = &p->items.at[index];
    word_set *best = dict_get(known, KEY_OF(index));
    if (best || item->kind == PACK_ITEM_END)
        return best ? *best : (word_set){.is_any = true};
    best = allocate(1, sizeof *best);
    *best = needed_from(p, item->next, firsts, known);
    if (item->kind > PACK_ITEM_FEATURES) {
        word_set other = needed_from(p, item->other, firsts, known);
        word_set_add(best, &other);
    }
    const char *text = item->kind == PACK_ITEM_TEXT ? p->strings.at + item->value : "";
    if (*text && (*text == ' ' || text[strlen(text) - 1] == ' ') && overlap(best, firsts)) {
        word_set here = later_words(p, *text == ' ' ? index : item->next);
        *best = overlap(&here, firsts) < overlap(best, firsts) ? here : *best;
    }
    return *(word_set *)(dict_entry(known, KEY_OF(index))->pointer = best);
}

static void add_rule(pack_rule_set *rules, uint32_t rank, const word_set *words, uint32_t bucket)
{
    if (words->is_any || words->bits[bucket / 64] >> bucket % 64 & 1)
        rules->bits[rank / 64 % PACK_RULE_SET_WORDS] |= (uint64_t)1 << rank % 64;
}

static void index_rule(packer *p, const pack_rule *rule, uint32_t rank, pack_word *buckets)
{
    const pack_template *says = &p->templates.at[rule->says.first];
    openings open = {0};
    for (uint32_t i = 0; i < rule->says.n; i++)
        if (!says[i].is_one_way)
            openings_add(p, says[i].item, &open);

    const char *asked = p->strings.at + rule->needed_word;
    uint32_t phrase = p->needed_items.at[rule - p->rules.at];
    word_set needed = phrase != PACK_NONE ? later_words(p, phrase)
                      : *asked            ? word_set_of(p, asked)
                                          : (word_set){0};
    dict known = {0};
    for (uint32_t i = 0; !*asked && phrase == PACK_NONE && i < rule->says.n; i++) {
        if (says[i].is_one_way)
            continue;
        word_set words = needed_from(p, says[i].item, &open.firsts, &known);
        word_set_add(&needed, &words);
    }
    for (uint32_t bucket = 0; bucket < 1U << PACK_WORD_BITS; bucket++) {
        add_rule(&buckets[bucket].starts, rank, &open.firsts, bucket);
        add_rule(&buckets[bucket].alone, rank, &open.alone, bucket);
        add_rule(&buckets[bucket].follows, rank, &open.seconds, bucket);
        add_rule(&buckets[bucket].unlocks, rank, &needed, bucket);
    }
}

void pack_spoken_words(packer *p)
{
    pack_range order = p->info.at->write_order;
    pack_word *buckets = allocate(1U << PACK_WORD_BITS, sizeof *buckets);
    dict numbers = {0};
    for (uint32_t i = 0; i < order.n; i++)
        index_rule(p, &p->rules.at[p->lists.at[order.first + i]], i, buckets);
    for (uint32_t i = 0; i < 1U << PACK_WORD_BITS; i++) {
        struct dict_entry *entry = dict_entry(&numbers, KEY_OF(buckets[i]));
        if (!entry->number) {
            PUSH(p->spoken_words, buckets[i]);
            entry->number = p->spoken_words.n;
        }
        PUSH(p->word_buckets, (uint16_t)(entry->number - 1));
    }
    mem_free(buckets);
}
