/* The file that holds a trained model: a header, then sections that are used where they lie.
 *
 * The header has the magic "SAYSOMDL", a checksum of all that follows it, the file's length, the
 * model's kind and version, and the place of each section. Numbers are little-endian. Sections
 * start at multiples of 64 bytes, with zeros between them, so the same sections give the same file.
 */
#ifndef SAYSO_TOOLKIT_MODEL_MODEL_FILE_H
#define SAYSO_TOOLKIT_MODEL_MODEL_FILE_H

#include "core/text/buf.h"
#include "sayso.h"
#include "toolkit/io/output.h"

enum { MODEL_MAX_SECTIONS = 32 };

typedef struct model_kind {
    const char *name; /* "respell"; at most 15 bytes */
    uint32_t version; /* the one that is written; a file of a later one is refused */
} model_kind;

/* A zeroed one is closed. */
typedef struct model_file {
    slice mapped;
    uint32_t version;
    slice sections[MODEL_MAX_SECTIONS]; /* those that the file lacks are empty */
} model_file;

/* The bytes of a VEC, as a section. Its items must have no padding, which would not be zeroed. */
#define MODEL_SECTION(v) ((slice){(const char *)(v).at, (v).n * sizeof *(v).at})

/* Writes beside the path, and renames when the file is whole. */
sayso_status model_file_write(const destination *to, const model_kind *kind, const slice *sections,
                              size_t n_sections, sayso_error *error);

/* Puts a whole file's checksum into its header. */
void model_file_seal(char *file, size_t len);

/* Maps a file, and checks its header and checksum. Whether the offsets inside its sections can be
 * trusted is for the caller to check. Close it after a failure too. */
sayso_status model_file_open(model_file *file, const char *path, const model_kind *kind,
                             sayso_error *error);

/* The error for a file whose sections do not fit together. */
sayso_status model_file_damaged(const char *path, sayso_error *error);

void model_file_close(model_file *file);

#endif
