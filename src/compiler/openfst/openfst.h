/* The compiler's door to OpenFst: unweighted transducers behind a C interface. Label 0 is epsilon.
 * A function that takes a const transducer and returns one makes a new one. */
#ifndef SAYSO_COMPILER_OPENFST_OPENFST_H
#define SAYSO_COMPILER_OPENFST_OPENFST_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct machine machine;

typedef struct machine_arc {
    int in, out, next;
} machine_arc;

/* The caller defines this, and it does not return. It is called when a transducer
 * grows out of all proportion, as "[ab]* a [ab]{40}" does when it is determinized, or when memory
 * runs out. */
__attribute__((noreturn)) void machine_give_up(bool lacks_memory);

/* One state, which is the start and not final. */
machine *machine_new(void);
void machine_free(machine *m);

int machine_add_state(machine *m);
void machine_add_arc(machine *m, int from, int in, int out, int to);
void machine_set_final(machine *m, int state);

/* Copies `part` into m, between two of its states. */
void machine_splice(machine *m, int from, const machine *part, int to);

/* Negative if the transducer was optimized and has no paths. */
int machine_start(const machine *m);
int machine_n_states(const machine *m);
bool machine_is_final(const machine *m, int state);
const machine_arc *machine_arcs(const machine *m, int state, size_t *n_arcs);

/* Trims it and removes empty arcs, then determinizes and minimizes it over pairs of labels. That
 * always ends, even where a word depends on how many digits are still to come. Returns m. */
machine *machine_optimize(machine *m);

/* Only the determinizing, for one that has paths and no empty arcs. Returns m. */
machine *machine_determinize(machine *m);

/* Where both could move without the other, `first` moves first. */
machine *machine_compose(const machine *first, const machine *second);

/* The strings of one optimized acceptor that are not in another. */
machine *machine_subtract(const machine *all, const machine *some);

#ifdef __cplusplus
}
#endif

#endif
