/* What the parts of the fuzzer share.
 *
 * Beside crashes, leaks, a minute for one case and 2 GB, these are findings:
 * - output or a message that is not UTF-8, malformed JSON or SSML, a span out of place, a lost row
 * - other bytes from a stream, or with `threads=N`
 * - with `refuse=N`, which refuses one allocation: any outcome but the same or SAYSO_ERROR_MEMORY
 * - with default options: a digit that `speak` leaves, a reading of `speak` that `check` refuses,
 *   and a `clean` or `fold` that changes its own output or treats NFD otherwise
 *
 * A damaged pack or model is refused, or else gives valid text that may be wrong or slow to come.
 */
#ifndef SAYSO_FUZZ_FUZZ_H
#define SAYSO_FUZZ_FUZZ_H

#include <stdio.h>

#include "fuzz/case.h"

/* One run of a case. */
typedef struct attempt {
    const fuzz_case *c;
    sayso_options *options;
    bool checks; /* false while memory is being refused, when only the outcome is held to account */
    FILE *outcome; /* all that came of it */
    sayso_error error;
} attempt;

/* The commands of a case. */
sayso_status run_steps(attempt *a);
sayso_status run_numbers(attempt *a);
sayso_status run_reader(attempt *a);
sayso_status run_job(attempt *a);
sayso_status run_corpus(attempt *a);
sayso_status run_score(attempt *a);
sayso_status run_audit(attempt *a);
sayso_status run_training(attempt *a);
sayso_status run_gold(attempt *a);
sayso_status run_compiler(attempt *a);

/* ---- checks.c ---- */

/* Ends the process with a finding. */
_Noreturn void broken(const char *format, ...) __attribute__((format(printf, 1, 2)));

bool is_utf8(slice text);
void expect_utf8(const char *what, slice text);
void expect_json(const char *what, slice text);
void expect_json_lines(const char *what, slice text);
void expect_xml_content(const char *what, slice text);
void expect_same(const char *claim, slice a, slice b);

/* Adds to the outcome text that must be valid. */
void note(attempt *a, const char *what, slice text);

/* ---- invariants.c ---- */

void check_spans(const sayso_result *result, slice text);

/* Holds a whole text's result against what docs/project/architecture.md says of these steps. */
void check_invariants(attempt *a, const char *steps, const sayso_pipeline *pipeline, slice text,
                      slice output);

/* ---- folder.c ---- */

/* Moves into a temporary folder with just the case's files. False if they cannot be made. */
bool folder_enter(const fuzz_case *c);
void folder_leave(void);

/* Adds to the outcome the files that the case did not bring. */
void folder_note(attempt *a);

/* Free it with free(). It is NULL if the file cannot be read. */
slice read_whole(const char *path);

/* ---- damage.c ---- */

/* Applies edits to a pack or a model, and mends its checksum. */
void damage(char *file, size_t len, const char *path, slice edits);

/* Frees the copies of the sections of all that was opened. */
void damage_release(void);

/* ---- refuse.c ---- */

/* Counts the library's allocations from 0, and refuses this one of them; SIZE_MAX for none. */
void refuse_allocation(size_t index);
size_t count_allocations(void);

/* The same generator on every machine. */
static inline size_t draw_below(uint64_t *seed, size_t n)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return n ? (size_t)(*seed >> 33) % n : 0;
}

#endif
