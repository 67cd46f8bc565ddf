/* Making the sections of a model from rows. */
#ifndef SAYSO_TOOLKIT_MATCH_BUILD_H
#define SAYSO_TOOLKIT_MATCH_BUILD_H

#include "toolkit/match/data.h"

/* Fills MATCH_N_SECTIONS empty buffers from the rows that are not held out. False if memory ran
 * out. */
bool match_build(const match_data *data, buf *sections);

#endif
