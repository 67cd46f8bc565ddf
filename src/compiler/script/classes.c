/* The classes of a script automaton: characters that neither its lines nor NFC tell apart. */
#include <unicode/unorm2.h>
#include <unicode/utf16.h>

#include "compiler/script/script.h"

enum { N_CODE_POINTS = 0x110000, BLOCK = 1 << PACK_BLOCK_BITS, MAX_CLASSES = 4096 };

typedef struct flagged_set {
    USet *members;
    uint8_t flags;
} flagged_set;

enum { N_NFC_SETS = 4 };

/* Every character that has a canonical decomposition or starts one, and the second part of one that
 * goes on to start another, as the vowel of a Hangul syllable does. */
static USet *composing_set(void)
{
    UErrorCode status = U_ZERO_ERROR;
    const UNormalizer2 *nfd = unorm2_getNFDInstance(&status);
    USet *composed = unicode_set("[\\p{NFD_QC=No}]");
    USet *parts[] = {uset_openEmpty(), uset_openEmpty()};
    for (int which = 0; which < 2; which++) {
        for (int32_t i = 0, n = uset_size(composed); i < n; i++) {
            UChar32 c = uset_charAt(composed, i);
            UChar text[8] = {0};
            int32_t len = unorm2_getRawDecomposition(nfd, c, text, COUNT_OF(text), &status);
            if (len > 0 && (!which || uset_contains(parts[0], c))) {
                U16_GET_UNSAFE(text, which * (len - 1), c);
                uset_add(parts[which], c);
            }
        }
    }
    if (U_FAILURE(status))
        out_of_memory();
    for (int which = 0; which < 2; which++) {
        uset_addAll(composed, parts[which]);
        uset_close(parts[which]);
    }
    return composed;
}

typedef struct classer {
    script_builder *s;
    flagged_set nfc[N_NFC_SETS];
    dict numbers;
    machine **acceptors; /* for each of the builder's sets */
} classer;

static uint16_t class_of(classer *k, int32_t c)
{
    script_builder *s = k->s;
    size_t n = s->sets.n;
    /* No pattern can name NUL, which is a control like the next. */
    c = c == '\r' ? '\n' : c ? c : 1;
    char *signature = allocate(n + 2, 1);
    for (size_t i = 0; i < n; i++)
        signature[i] = (char)uset_contains(s->sets.at[i]->members, c);
    uint8_t flags = 0;
    for (size_t i = 0; i < N_NFC_SETS; i++)
        flags |= uset_contains(k->nfc[i].members, c) ? k->nfc[i].flags : 0;
    signature[n] = (char)flags;
    signature[n + 1] = (char)(c == '\n');
    struct dict_entry *entry = dict_entry(&k->numbers, (slice){signature, n + 2});
    if (!entry->number) {
        if (k->numbers.n > MAX_CLASSES)
            fail(s->b.g->scripts.at, "the rules tell more than %d kinds of character apart",
                 MAX_CLASSES);
        int label = (int)(entry->number = k->numbers.n);
        PUSH(s->p->class_flags, flags);
        for (size_t i = 0; i < n; i++)
            if (signature[i])
                machine_add_arc(k->acceptors[i], 0, label, label, 1);
    }
    mem_free(signature);
    return (uint16_t)(entry->number - 1);
}

static void pack_blocks(classer *k, const char *is_edge)
{
    script_packer *p = k->s->p;
    uint16_t class = 0;
    for (int32_t base = 0; base < N_CODE_POINTS; base += BLOCK) {
        uint16_t block[BLOCK];
        for (int32_t i = 0; i < BLOCK; i++)
            block[i] = class = is_edge[base + i] ? class_of(k, base + i) : class;
        struct dict_entry *entry = dict_entry(&p->block_numbers, KEY_OF(block));
        for (int32_t i = 0; !entry->number && i < BLOCK; i++)
            PUSH(p->classes, block[i]);
        if (!entry->number)
            entry->number = p->block_numbers.n;
        PUSH(p->blocks, (uint16_t)(entry->number - 1));
    }
}

void script_pack_classes(script_builder *s)
{
    classer k = {.s = s,
                 .nfc = {{composing_set(), SCRIPT_CHAR_COMPOSES},
                         {unicode_set("[\\P{ccc=0}]"), SCRIPT_CHAR_MARK | SCRIPT_CHAR_LAST_MARK},
                         {unicode_set("[\\p{NFC_QC=Maybe}]"), SCRIPT_CHAR_SECOND},
                         {unicode_set("[\\p{NFC_QC=No}]"), SCRIPT_CHAR_NEVER_NFC}},
                 .acceptors = allocate(s->sets.n + 1, sizeof *k.acceptors)};
    char *is_edge = allocate(N_CODE_POINTS + 1, 1);
    memset(is_edge, 1, 0x81);
    for (size_t i = 0; i < N_NFC_SETS; i++)
        cut_at_edges(is_edge, k.nfc[i].members);
    for (size_t i = 0; i < s->sets.n; i++) {
        cut_at_edges(is_edge, s->sets.at[i]->members);
        s->sets.at[i]->acceptor = k.acceptors[i] = machine_new();
        machine_set_final(k.acceptors[i], machine_add_state(k.acceptors[i]));
    }
    s->machine->blocks = (uint32_t)s->p->blocks.n;
    s->machine->class_flags = (uint32_t)s->p->class_flags.n;
    class_of(&k, '\n'); /* so that it is PACK_LINE_BREAK */
    pack_blocks(&k, is_edge);
    s->machine->n_classes = (uint32_t)k.numbers.n;
    mem_free(is_edge);
    mem_free(k.acceptors);
}
