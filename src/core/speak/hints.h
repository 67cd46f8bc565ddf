/* Saying a span in the forms that its neighbours hint at. */
#ifndef SAYSO_CORE_SPEAK_HINTS_H
#define SAYSO_CORE_SPEAK_HINTS_H

#include "core/speak/classify.h"

/* Leaves the default reading of a candidate's fields in the classifier's walker. False if there is
 * none, or if the walker has failed. */
bool hints_say(classifier *c, const candidate *k);

#endif
