/* Saying a span in the forms that its neighbours hint at. */
#ifndef SAYSO_CORE_SPEAK_HINTS_H
#define SAYSO_CORE_SPEAK_HINTS_H

#include "core/speak/classify.h"

/* Leaves the default reading of the classifier's fields in its walker. False if there is none, or
 * if the walker has failed. */
bool hints_say(classifier *c, const pack_rule *rule, size_t start, size_t end);

#endif
