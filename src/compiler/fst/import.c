/* The statement `import`: a map from a transducer that Thrax or Pynini made. Its weights become the
 * order of each state's arcs, since the walker adds no weights. */
#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "compiler/fst/build.h"
#include "compiler/openfst/far.h"

/* Enough for any real grammar, and an end to the search where a loop has a negative weight. */
enum { MAX_SWEEPS = 200 };

typedef struct importer {
    sketch s;
    far_fst fst;
    bool is_utf8;
    size_t *first_arcs; /* for each state, and one more */
    int *ranks;         /* for each arc; negative where the input alone decides */
    int *entries;       /* for each state, where arcs from outside its loop arrive */
    int *copies, *copied_for;
} importer;

/* Reads "[utf8] [inverted] = [KEY from] FILE", and the transducer that it names. */
static void read_source(importer *im, grammar *g, const definition *d)
{
    const char *rest = d->header;
    bool is_inverted = false;
    while (*rest != '=') {
        const char *word = take_word(&rest);
        if (!is_text(word, "utf8") && !is_text(word, "inverted"))
            fail(d->at, "expected \"utf8\", \"inverted\" or \"=\" after the name \"%s\"", d->name);
        *(is_text(word, "utf8") ? &im->is_utf8 : &is_inverted) = true;
    }
    const char *file = copy_text(trim(slice_of(rest + 1)));
    rest = file;
    const char *key = take_word(&rest);
    bool has_key = is_text(take_word(&rest), "from");
    const char *path = grammar_locate(g, d->at, has_key ? rest : file, "import");
    if (!dict_entry(&g->included, slice_of(realpath(path, NULL)))->number++)
        PUSH(g->files, path);
    const char *fault =
        far_read(path, has_key ? key : NULL, is_inverted != (im->s.way != FORWARD), &im->fst);
    if (fault)
        fail(d->at, "cannot import %s: %s", path, fault);
}

/* Bytes past 0xBF without any from 0x80 to 0xBF cannot be UTF-8, so they must be letters like é. */
static void check_labels(const importer *im, place at)
{
    bool has_lead = false;
    bool has_trail = false;
    for (size_t i = 0; i < 2 * im->fst.n_arcs; i++) {
        int label = i % 2 ? im->fst.arcs[i / 2].in : im->fst.arcs[i / 2].out;
        if (im->is_utf8 && !utf8proc_codepoint_valid(label))
            fail(at, "expected characters as labels, but found %d", label);
        has_lead |= label >= 0xC0;
        has_trail |= label >= 0x80 && label < 0xC0;
        if (!im->is_utf8 && (label > 0xFF || (i + 1 == 2 * im->fst.n_arcs && has_lead > has_trail)))
            fail(at, "expected the bytes of UTF-8 as labels; if they are characters, put \"utf8\" "
                     "before the \"=\"");
    }
}

static float weight_to_end(const far_arc *arc, const float *to_end)
{
    return arc->weight + (arc->next == FAR_FINAL ? 0 : to_end[arc->next]);
}

/* Adds to each arc's weight that of the lightest way on from it. */
static void look_ahead(far_fst *fst)
{
    float *to_end = allocate((size_t)fst->n_states, sizeof *to_end);
    for (int i = 0; i < fst->n_states; i++)
        to_end[i] = INFINITY;
    bool changed = true;
    for (int sweep = 0; changed && sweep < MAX_SWEEPS; sweep++) {
        changed = false;
        for (size_t i = 0; i < fst->n_arcs; i++) {
            const far_arc *arc = &fst->arcs[sweep % 2 ? i : fst->n_arcs - 1 - i];
            changed |= weight_to_end(arc, to_end) < to_end[arc->from];
            to_end[arc->from] = fminf(to_end[arc->from], weight_to_end(arc, to_end));
        }
    }
    for (size_t i = 0; i < fst->n_arcs; i++)
        fst->arcs[i].weight = weight_to_end(&fst->arcs[i], to_end);
    mem_free(to_end);
}

static int by_input(const void *a, const void *b)
{
    return ((const far_arc *)a)->in - ((const far_arc *)b)->in;
}

static int by_weight(const void *a, const void *b)
{
    float first = ((const far_arc *)a)->weight;
    float second = ((const far_arc *)b)->weight;
    return (first > second) - (first < second);
}

static void rank_arcs(far_arc *arcs, size_t n, int *ranks)
{
    bool has_rivals = false;
    qsort(arcs, n, sizeof *arcs, by_input);
    for (size_t i = 0; i < n; i++)
        has_rivals |=
            arcs[i].next != FAR_FINAL && (!arcs[i].in || (i && !by_input(arcs + i, arcs + i - 1)));
    qsort(arcs, n, sizeof *arcs, by_weight);
    has_rivals = has_rivals && arcs[0].weight < arcs[n - 1].weight;
    for (size_t i = 0; i < n; i++)
        ranks[i] = !has_rivals ? -1 : i ? ranks[i - 1] + (arcs[i - 1].weight < arcs[i].weight) : 0;
}

static slice text_of(const importer *im, int label, char bytes[4])
{
    bytes[0] = (char)label;
    if (!im->is_utf8 || !label)
        return (slice){bytes, label != 0};
    return (slice){bytes, (size_t)utf8proc_encode_char(label, (utf8proc_uint8_t *)bytes)};
}

static int draw_labels(importer *im, int from, const far_arc *arc)
{
    char bytes[2][4];
    bool is_lowered = im->s.way == HEARD && im->is_utf8;
    slice in = text_of(im, is_lowered ? utf8proc_tolower(arc->in) : arc->in, bytes[0]);
    slice out = text_of(im, arc->out, bytes[1]);
    for (size_t i = 0; i < in.len || i < out.len; i++) {
        int byte = i < in.len ? (unsigned char)in.at[i] : 0;
        from = draw_arc(&im->s, from, im->s.way == HEARD ? heard_byte(byte) : byte,
                        i < out.len ? (unsigned char)out.at[i] : 0);
    }
    return from;
}

/* A loop that takes no input would never end; backwards, "delete any spaces" is one. So each of its
 * states gets its own copy of the loop, with just the shortest way to each of the others. */
static void draw_state(importer *im, int entry)
{
    VEC(int) queue = {0};
    PUSH(queue, entry);
    im->copies[entry] = im->entries[entry];
    im->copied_for[entry] = entry + 1;
    for (size_t i = 0; i < queue.n; i++) {
        int state = queue.at[i];
        for (size_t j = im->first_arcs[state]; j < im->first_arcs[state + 1]; j++) {
            const far_arc *arc = &im->fst.arcs[j];
            bool is_final = arc->next == FAR_FINAL;
            bool stays = !is_final && !arc->in && im->fst.loops[arc->next] == im->fst.loops[state];
            if (stays && im->copied_for[arc->next] == entry + 1)
                continue;
            int to = im->copies[state];
            if (im->ranks[j] >= 0)
                to = draw_rank(&im->s, to, (size_t)im->ranks[j]);
            to = draw_labels(im, to, arc);
            if (!stays) {
                draw_link(&im->s, to, is_final ? im->s.end : im->entries[arc->next]);
                continue;
            }
            im->copies[arc->next] = draw_arc(&im->s, to, 0, 0);
            im->copied_for[arc->next] = entry + 1;
            PUSH(queue, arc->next);
        }
    }
    VEC_FREE(queue);
}

const machine *build_import(builder *b, const definition *d, direction way)
{
    importer im = {.s = sketch_begin(b, way)};
    read_source(&im, b->g, d);
    check_labels(&im, d->at);
    look_ahead(&im.fst);
    size_t n_states = (size_t)im.fst.n_states;
    im.first_arcs = allocate(n_states + 1, sizeof *im.first_arcs);
    im.ranks = allocate(im.fst.n_arcs, sizeof *im.ranks);
    im.entries = allocate(n_states, sizeof *im.entries);
    im.copies = allocate(n_states, sizeof *im.copies);
    im.copied_for = allocate(n_states, sizeof *im.copied_for);
    for (size_t i = 0; i < im.fst.n_arcs; i++)
        im.first_arcs[im.fst.arcs[i].from + 1] = i + 1;
    for (size_t i = 0; i < n_states; i++) {
        size_t first = im.first_arcs[i];
        rank_arcs(im.fst.arcs + first, im.first_arcs[i + 1] - first, im.ranks + first);
        im.entries[i] = machine_add_state(im.s.m);
    }
    draw_link(&im.s, 0, im.entries[im.fst.start]);
    for (int state = 0; state < im.fst.n_states; state++)
        draw_state(&im, state);
    /* All text in the engine is valid UTF-8, so paths that give anything else are left out. */
    const machine *any_text = build_acceptor(b, parse_pattern(b->g, d->at, ".*"));
    return compose_maps(b, sketch_finish(&im.s), any_text, FORWARD);
}
