// The compiler's use of OpenFst, but for archives. Its templates are slow to compile.
#include "compiler/openfst/openfst.h"

#include <fst/arcsort.h>
#include <fst/compose.h>
#include <fst/connect.h>
#include <fst/determinize.h>
#include <fst/difference.h>
#include <fst/encode.h>
#include <fst/minimize.h>
#include <fst/rmepsilon.h>
#include <fst/vector-fst.h>

#include <exception>

using fst::StdArc;

// States as drawn, and what determinizing may make of them: a multiple, and some to spare.
enum { MAX_STATES = 4000000, MAX_GROWTH = 4, SPARE_STATES = 200000 };

// OpenFst throws only when memory runs out, and C cannot catch that.
[[maybe_unused]] static const auto usual_end = std::set_terminate([] { machine_give_up(true); });

static void check_size(size_t n_states, size_t most)
{
    if (n_states > most)
        machine_give_up(false);
}

struct machine {
    fst::StdVectorFst fst;
};

static_assert(sizeof(machine_arc) == sizeof(StdArc), "machine_arc mirrors StdArc");

machine *machine_new()
{
    auto *m = new machine;
    m->fst.SetStart(m->fst.AddState());
    return m;
}

void machine_free(machine *m)
{
    delete m;
}

int machine_add_state(machine *m)
{
    check_size(m->fst.NumStates(), MAX_STATES);
    return m->fst.AddState();
}

void machine_add_arc(machine *m, int from, int in, int out, int to)
{
    m->fst.AddArc(from, StdArc(in, out, StdArc::Weight::One(), to));
}

void machine_set_final(machine *m, int state)
{
    m->fst.SetFinal(state, StdArc::Weight::One());
}

void machine_splice(machine *m, int from, const machine *part, int to)
{
    if (machine_start(part) < 0)
        return;
    const int base = m->fst.NumStates();
    check_size(base + machine_n_states(part), MAX_STATES);
    m->fst.AddStates(machine_n_states(part));
    machine_add_arc(m, from, 0, 0, base + machine_start(part));
    for (int state = 0; state < machine_n_states(part); state++) {
        size_t n = 0;
        const machine_arc *arcs = machine_arcs(part, state, &n);
        m->fst.ReserveArcs(base + state, n);
        for (size_t i = 0; i < n; i++)
            machine_add_arc(m, base + state, arcs[i].in, arcs[i].out, base + arcs[i].next);
        if (machine_is_final(part, state))
            machine_add_arc(m, base + state, 0, 0, to);
    }
}

int machine_start(const machine *m)
{
    return m->fst.Start();
}

int machine_n_states(const machine *m)
{
    return m->fst.NumStates();
}

bool machine_is_final(const machine *m, int state)
{
    return m->fst.Final(state) != StdArc::Weight::Zero();
}

const machine_arc *machine_arcs(const machine *m, int state, size_t *n_arcs)
{
    fst::ArcIteratorData<StdArc> data;
    m->fst.InitArcIterator(state, &data);
    *n_arcs = data.narcs;
    return reinterpret_cast<const machine_arc *>(data.arcs);
}

// As fst::Determinize(), which has no bound. The lazy form numbers states as it finds them.
static fst::StdVectorFst determinized(const fst::StdVectorFst &from)
{
    fst::DeterminizeFstOptions<StdArc> options;
    options.gc_limit = 0;
    const fst::DeterminizeFst<StdArc> lazy(from, options);
    fst::StdVectorFst to;
    for (fst::StateIterator<fst::Fst<StdArc>> s(lazy); !s.Done(); s.Next()) {
        check_size(s.Value(), size_t{MAX_GROWTH} * from.NumStates() + SPARE_STATES);
        to.SetFinal(to.AddState(), lazy.Final(s.Value()));
        for (fst::ArcIterator<fst::Fst<StdArc>> a(lazy, s.Value()); !a.Done(); a.Next())
            to.AddArc(s.Value(), a.Value());
    }
    to.SetStart(lazy.Start());
    return to;
}

machine *machine_optimize(machine *m)
{
    fst::Connect(&m->fst);
    if (machine_start(m) < 0)
        return m;
    fst::RmEpsilon(&m->fst);
    fst::EncodeMapper<StdArc> pairs(fst::kEncodeLabels, fst::ENCODE);
    fst::Encode(&m->fst, &pairs);
    if (!m->fst.Properties(fst::kIDeterministic, true))
        m->fst = determinized(m->fst);
    fst::Minimize(&m->fst);
    fst::Decode(&m->fst, pairs);
    return m;
}

static fst::StdVectorFst sorted_by_input(const machine *m)
{
    fst::StdVectorFst sorted(m->fst);
    fst::ArcSort(&sorted, fst::ILabelCompare<StdArc>());
    return sorted;
}

machine *machine_compose(const machine *first, const machine *second)
{
    auto *m = new machine;
    fst::StdVectorFst left(first->fst);
    fst::ArcSort(&left, fst::OLabelCompare<StdArc>());
    fst::CacheOptions options;
    options.gc_limit = 0;
    m->fst = fst::ComposeFst<StdArc>(left, sorted_by_input(second), options);
    return m;
}

machine *machine_subtract(const machine *all, const machine *some)
{
    auto *m = new machine;
    if (machine_start(some) < 0)
        m->fst = all->fst;
    else
        m->fst = fst::DifferenceFst<StdArc>(all->fst, sorted_by_input(some));
    return machine_optimize(m);
}
