// Reading and writing archives. Like openfst.cc, it is slow to compile and should seldom change.
#include "compiler/openfst/far.h"

#include <fst/arcfilter.h>
#include <fst/arcsort.h>
#include <fst/connect.h>
#include <fst/dfs-visit.h>
#include <fst/extensions/far/far.h>
#include <fst/invert.h>
#include <fst/rmepsilon.h>
#include <fst/vector-fst.h>
#include <fst/verify.h>

#include <iostream>
#include <memory>
#include <sstream>

using fst::StdArc;

template <class T> static T *lasting_copy(const T *items, size_t n)
{
    T *copy = new T[n + 1]();
    std::copy(items, items + n, copy);
    return copy;
}

// By default OpenFst ends the process at a damaged file. The flag's C++ name varies by version.
static void make_errors_mild()
{
    char program[] = "sayso-compile";
    char flag[] = "--fst_error_fatal=false";
    char *words[] = {program, flag, nullptr};
    char **argv = words;
    int argc = 2;
    SetFlags("", &argc, &argv, false);
}

static std::string find(const char *path, const char *name, fst::StdVectorFst *found)
{
    const char *unreadable = "it is damaged, or is not a FAR of transducers with standard arcs";
    std::unique_ptr<fst::FarReader<StdArc>> reader(fst::FarReader<StdArc>::Open(path));
    std::string names;
    size_t n = 0;
    for (; reader && !reader->Error() && !reader->Done(); reader->Next(), n++) {
        if (!reader->GetFst())
            return unreadable;
        if (name ? reader->GetKey() == name : n == 0)
            *found = *reader->GetFst();
        if (name && reader->GetKey() == name)
            return fst::Verify(*found) ? "" : unreadable;
        names += (n ? ", " : "") + reader->GetKey();
    }
    if (!reader || reader->Error() || !n || !fst::Verify(*found))
        return unreadable;
    if (name)
        return "it has no transducer \"" + std::string(name) + "\"; it has: " + names;
    return n == 1 ? "" : "it has several transducers, so write \"KEY from FILE\"; it has: " + names;
}

static void convert(fst::StdVectorFst &from, far_fst *out)
{
    std::vector<far_arc> arcs;
    for (int state = 0; state < from.NumStates(); state++) {
        for (fst::ArcIterator<fst::StdVectorFst> i(from, state); !i.Done(); i.Next()) {
            const StdArc &arc = i.Value();
            arcs.push_back({state, arc.ilabel, arc.olabel, arc.nextstate, arc.weight.Value()});
        }
        if (from.Final(state) != StdArc::Weight::Zero())
            arcs.push_back({state, 0, 0, FAR_FINAL, from.Final(state).Value()});
    }
    std::vector<int> loops;
    uint64_t properties = 0;
    fst::SccVisitor<StdArc> visitor(&loops, nullptr, nullptr, &properties);
    fst::DfsVisit(from, &visitor, fst::InputEpsilonArcFilter<StdArc>());
    out->start = from.Start();
    out->n_states = from.NumStates();
    out->arcs = lasting_copy(arcs.data(), arcs.size());
    out->n_arcs = arcs.size();
    out->loops = lasting_copy(loops.data(), loops.size());
}

const char *far_read(const char *path, const char *name, bool inverted, far_fst *out)
{
    make_errors_mild();
    fst::StdVectorFst found;
    std::string fault;
    std::streambuf *log = std::cerr.rdbuf(nullptr);
    try {
        fault = find(path, name, &found);
    } catch (const std::exception &) {
        fault = "it is damaged";
    }
    std::cerr.rdbuf(log);
    if (!fault.empty())
        return lasting_copy(fault.data(), fault.size());
    fst::Connect(&found);
    if (found.Start() < 0)
        return "the transducer has no paths";
    if (inverted)
        fst::Invert(&found);
    convert(found, out);
    return nullptr;
}

static fst::StdVectorFst restored(const far_fst &from)
{
    fst::StdVectorFst to;
    to.AddStates(from.n_states);
    to.SetStart(from.start);
    for (const far_arc *arc = from.arcs; arc < from.arcs + from.n_arcs; arc++) {
        if (arc->next == FAR_FINAL)
            to.SetFinal(arc->from, arc->weight);
        else
            to.AddArc(arc->from, StdArc(arc->in, arc->out, arc->weight, arc->next));
    }
    fst::RmEpsilon(&to);
    fst::ArcSort(&to, fst::ILabelCompare<StdArc>());
    return to;
}

// The layout of an STTable. FarWriter can only write to a file, and does not tell if that failed.
const char *far_write(const far_fst *fsts, size_t n_fsts, size_t *len_bytes)
{
    std::ostringstream stream;
    std::vector<int64_t> positions;
    fst::WriteType(stream, fst::kSTTableMagicNumber);
    fst::WriteType(stream, fst::kSTTableFileVersion);
    for (size_t i = 0; i < n_fsts; i++) {
        positions.push_back(stream.tellp());
        fst::WriteType(stream, std::string(fsts[i].name));
        restored(fsts[i]).Write(stream, fst::FstWriteOptions());
    }
    fst::WriteType(stream, positions);
    fst::WriteType(stream, static_cast<int64_t>(positions.size()));
    const std::string bytes = stream.str();
    *len_bytes = bytes.size();
    return lasting_copy(bytes.data(), bytes.size());
}
