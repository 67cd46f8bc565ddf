/* The compiler's door to OpenFst's archives, which Thrax and Pynini read and write. */
#ifndef SAYSO_COMPILER_OPENFST_FAR_H
#define SAYSO_COMPILER_OPENFST_FAR_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { FAR_FINAL = -1 };

/* An arc or, if `next` is FAR_FINAL, the final weight of its state. */
typedef struct far_arc {
    int from, in, out, next;
    float weight;
} far_arc;

/* A transducer with tropical weights. */
typedef struct far_fst {
    const char *name;
    int start, n_states;
    far_arc *arcs; /* far_read() sorts them by `from` */
    size_t n_arcs;
    /* Set by far_read(). Two states have the same number if each can reach the other without
     * input. */
    int *loops;
} far_fst;

/* Reads the transducer of this name or, given NULL, the only one; trimmed, and turned round if
 * asked. Returns NULL, or what is wrong. All of it lives as long as the process. */
const char *far_read(const char *path, const char *name, bool inverted, far_fst *out);

/* The bytes of an archive of transducers that are sorted by name. */
const char *far_write(const far_fst *fsts, size_t n_fsts, size_t *len_bytes);

#ifdef __cplusplus
}
#endif

#endif
