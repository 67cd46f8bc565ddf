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
#include <numeric>
#include <vector>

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

// Most machines are drawn, read once and dropped. OpenFst's own class allocates twice for each
// state, so they are two flat arrays until one of its algorithms is needed.
struct machine {
    int start = 0;
    std::vector<char> is_final;
    // Arcs are added in any order, and sorted by state when they are next read.
    mutable std::vector<machine_arc> arcs;
    mutable std::vector<int> sources;
    mutable std::vector<int> firsts; // for each state and one more, if they are sorted
    mutable bool is_in_order = true;
};

static void sort_arcs(const machine *m)
{
    m->firsts.assign(m->is_final.size() + 1, 0);
    for (const int source : m->sources)
        m->firsts[source + 1]++;
    std::partial_sum(m->firsts.begin(), m->firsts.end(), m->firsts.begin());
    if (m->is_in_order)
        return;
    std::vector<machine_arc> sorted(m->arcs.size());
    std::vector<int> next(m->firsts);
    for (size_t i = 0; i < sorted.size(); i++)
        sorted[next[m->sources[i]]++] = m->arcs[i];
    m->arcs.swap(sorted);
    for (size_t state = 0; state < m->is_final.size(); state++)
        std::fill(m->sources.begin() + m->firsts[state], m->sources.begin() + next[state], state);
    m->is_in_order = true;
}

machine *machine_new()
{
    auto *m = new machine;
    machine_add_state(m);
    return m;
}

void machine_free(machine *m)
{
    delete m;
}

int machine_add_state(machine *m)
{
    check_size(m->is_final.size(), MAX_STATES);
    m->firsts.clear();
    m->is_final.push_back(false);
    return machine_n_states(m) - 1;
}

void machine_add_arc(machine *m, int from, int in, int out, int to)
{
    m->is_in_order &= m->sources.empty() || m->sources.back() <= from;
    m->firsts.clear();
    m->sources.push_back(from);
    m->arcs.push_back({in, out, to});
}

void machine_set_final(machine *m, int state)
{
    m->is_final[state] = true;
}

void machine_splice(machine *m, int from, const machine *part, int to)
{
    if (part->start < 0)
        return;
    const int base = machine_n_states(m);
    check_size(base + part->is_final.size(), MAX_STATES);
    m->is_final.resize(base + part->is_final.size());
    machine_add_arc(m, from, 0, 0, base + part->start);
    for (int state = 0; state < machine_n_states(part); state++) {
        size_t n = 0;
        const machine_arc *arcs = machine_arcs(part, state, &n);
        for (size_t i = 0; i < n; i++)
            machine_add_arc(m, base + state, arcs[i].in, arcs[i].out, base + arcs[i].next);
        if (part->is_final[state])
            machine_add_arc(m, base + state, 0, 0, to);
    }
}

int machine_start(const machine *m)
{
    return m->start;
}

int machine_n_states(const machine *m)
{
    return static_cast<int>(m->is_final.size());
}

bool machine_is_final(const machine *m, int state)
{
    return m->is_final[state];
}

const machine_arc *machine_arcs(const machine *m, int state, size_t *n_arcs)
{
    if (m->firsts.empty())
        sort_arcs(m);
    *n_arcs = m->firsts[state + 1] - m->firsts[state];
    return m->arcs.data() + m->firsts[state];
}

static fst::StdVectorFst fst_of(const machine *m)
{
    fst::StdVectorFst to;
    to.AddStates(machine_n_states(m));
    to.SetStart(m->start);
    for (int state = 0; state < machine_n_states(m); state++) {
        size_t n = 0;
        const machine_arc *arcs = machine_arcs(m, state, &n);
        to.ReserveArcs(state, n);
        for (size_t i = 0; i < n; i++)
            to.AddArc(state, StdArc(arcs[i].in, arcs[i].out, StdArc::Weight::One(), arcs[i].next));
        if (m->is_final[state])
            to.SetFinal(state, StdArc::Weight::One());
    }
    return to;
}

// A lazy transducer numbers its states as it finds them.
static machine *fill(machine *m, const fst::Fst<StdArc> &from)
{
    *m = machine();
    for (fst::StateIterator<fst::Fst<StdArc>> s(from); !s.Done(); s.Next()) {
        m->is_final.push_back(from.Final(s.Value()) != StdArc::Weight::Zero());
        for (fst::ArcIterator<fst::Fst<StdArc>> a(from, s.Value()); !a.Done(); a.Next())
            machine_add_arc(m, s.Value(), a.Value().ilabel, a.Value().olabel, a.Value().nextstate);
    }
    m->start = from.Start();
    return m;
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

static machine *fill_optimized(machine *m, fst::StdVectorFst from)
{
    fst::Connect(&from);
    if (from.Start() < 0)
        return fill(m, from);
    fst::RmEpsilon(&from);
    fst::EncodeMapper<StdArc> pairs(fst::kEncodeLabels, fst::ENCODE);
    fst::Encode(&from, &pairs);
    if (!from.Properties(fst::kIDeterministic, true))
        from = determinized(from);
    fst::Minimize(&from);
    fst::Decode(&from, pairs);
    return fill(m, from);
}

machine *machine_optimize(machine *m)
{
    return fill_optimized(m, fst_of(m));
}

machine *machine_determinize(machine *m)
{
    fst::StdVectorFst from = fst_of(m);
    fst::EncodeMapper<StdArc> pairs(fst::kEncodeLabels, fst::ENCODE);
    fst::Encode(&from, &pairs);
    from = determinized(from);
    fst::Decode(&from, pairs);
    return fill(m, from);
}

static fst::StdVectorFst sorted_by_input(const machine *m)
{
    fst::StdVectorFst sorted = fst_of(m);
    fst::ArcSort(&sorted, fst::ILabelCompare<StdArc>());
    return sorted;
}

machine *machine_compose(const machine *first, const machine *second)
{
    fst::StdVectorFst left = fst_of(first);
    fst::ArcSort(&left, fst::OLabelCompare<StdArc>());
    fst::CacheOptions options;
    options.gc_limit = 0;
    return fill(new machine, fst::ComposeFst<StdArc>(left, sorted_by_input(second), options));
}

machine *machine_subtract(const machine *all, const machine *some)
{
    if (some->start < 0)
        return fill_optimized(new machine, fst_of(all));
    const fst::DifferenceFst<StdArc> rest(fst_of(all), sorted_by_input(some));
    return fill_optimized(new machine, fst::StdVectorFst(rest));
}
