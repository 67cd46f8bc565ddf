/* What a span says about the grammar's rule that made it. */
#ifndef SAYSO_CORE_STEPS_RULE_LABEL_H
#define SAYSO_CORE_STEPS_RULE_LABEL_H

#include "core/pack/pack.h"
#include "core/steps/step.h"

static inline step_label rule_label(const pack *p, const pack_rule *rule)
{
    return (step_label){.class_name = pack_string(p, rule->class_name),
                        .rule = pack_string(p, rule->name),
                        .flags = rule->is_last_resort ? SAYSO_SPAN_LAST_RESORT : 0};
}

#endif
