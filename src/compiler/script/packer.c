/* A script pack: an automaton for each job, and its bytes. */
#include "compiler/pack/packer.h"
#include "compiler/script/script.h"

static const struct {
    const char *step;
    definition_kind kind;
} jobs[SCRIPT_N_JOBS] = {{"clean", DEFINE_REPAIR},
                         {"fold", DEFINE_FOLD},
                         {"graphemes", DEFINE_GRAPHEME},
                         {"graphemes", DEFINE_PART}};

uint32_t script_string(script_packer *p, const char *text)
{
    struct dict_entry *entry = dict_entry(&p->string_offsets, slice_of(text));
    if (!entry->number) {
        entry->number = p->strings.n + 1;
        do
            PUSH(p->strings, *text);
        while (*text++);
    }
    return (uint32_t)entry->number - 1;
}

/* A bit for each job of the steps that the `scripts` line lists. */
static unsigned wanted_jobs(const grammar *g)
{
    unsigned wanted = *g->scripts.text ? 0 : ~0U;
    for (const char *rest = g->scripts.text; *rest;) {
        const char *step = take_word(&rest);
        unsigned named = 0;
        for (size_t job = 0; job < SCRIPT_N_JOBS; job++)
            named |= (unsigned)is_text(step, jobs[job].step) << job;
        if (!named)
            fail(g->scripts.at, "expected clean, fold or graphemes, but found \"%s\"", step);
        wanted |= named;
    }
    return wanted;
}

/* A rule of this file's own that would go into no automaton is surely a mistake. */
static void check_all_is_used(const grammar *g, unsigned wanted)
{
    VEC_EACH (each, g->definitions) {
        const definition *d = *each;
        place at = d->body.n ? d->body.at[0].at : d->at;
        if (d->kind == DEFINE_RULE)
            fail(d->at, "a file with a `scripts` line holds no rules for speaking");
        for (size_t job = 0; job < SCRIPT_N_JOBS; job++)
            if (d->kind == jobs[job].kind && !(wanted >> job & 1) &&
                is_text(at.file, g->scripts.at.file))
                fail(at, "this is a rule for %s, which the `scripts` line does not list",
                     jobs[job].step);
    }
}

/* Each job has its own classes, and trees remember their acceptors, so each reads the files anew.
 */
static void pack_job(script_packer *p, const grammar *first_reading, script_job job)
{
    grammar *g = allocate(1, sizeof *g);
    g->roots = first_reading->roots;
    grammar_read(g, first_reading->files.at[0]);
    grammar_parse(g);
    script_builder *s = allocate(1, sizeof *s);
    *s = (script_builder){.p = p, .b.g = g, .job = job, .machine = &p->info.at->machines[job]};
    script_parse_rules(s);
    script_pack_classes(s);
    script_pack_moves(s, script_build_machine(s));
}

slice script_compile(const grammar *g)
{
    static script_packer p;
    unsigned wanted = wanted_jobs(g);
    check_all_is_used(g, wanted);
    script_string(&p, "");
    PUSH(p.info, (script_info){.tag = script_string(&p, g->tag),
                               .name = script_string(&p, english_name(g->tag))});
    for (script_job job = SCRIPT_CLEAN; job <= SCRIPT_PARTS; job++)
        if (wanted >> job & 1)
            pack_job(&p, g, job);

    slice sections[] = {
#define X(id, name, type) {(const char *)p.name.at, p.name.n * sizeof(type)},
        SCRIPT_SECTIONS(X)
#undef X
    };
    return seal_pack(g, SCRIPT_MAGIC, sections, COUNT_OF(sections));
}
