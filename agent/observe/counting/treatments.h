/* Which methods of a counted class are not counted, because their cost would depend on the JIT,
 * the collector or the environment. Threads: any; the tables are constant. */
#ifndef TAKT_AGENT_OBSERVE_COUNTING_TREATMENTS_H
#define TAKT_AGENT_OBSERVE_COUNTING_TREATMENTS_H

#include "transform/rewrite.h"

enum {
    TAKT_MOST_RULES = 24
};

/* The rules that are about one class. */
typedef struct takt_class_rules {
    const struct takt_rule *rules[TAKT_MOST_RULES];
    size_t count;
    bool is_boot;
} takt_class_rules;

/* In Agent_OnLoad: turns off the optimisations that would move counts, where the JVM allows. */
void takt_treatments_load(void);

void takt_treatments_of_class(const char *name, uint32_t groups, takt_class_rules *rules);

takt_treatment takt_treatment_of(const takt_class_rules *rules, const takt_method_view *method);

/* For a method that is known only by `name(descriptor)`. It overlooks intrinsics, which is right
 * for a stack: no counted method runs beneath one. */
takt_treatment takt_treatment_by_name(const takt_class_rules *rules, const char *member);

#endif
