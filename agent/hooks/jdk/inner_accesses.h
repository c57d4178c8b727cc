/* Inner accesses: the JDK's own monitors, volatile fields and atomic instructions, wherever no
 * section covers them. All are ordered, but for the classes that inner_accesses.c excuses.
 *
 * The JDK fills its caches when it likes, so a replay may make more or fewer of these than its
 * recording did. They are therefore not counted with the other accesses, but each by its site. A
 * step that ends at one says which visit of which site that was; if the replay does not come there,
 * it pauses at its next other point. See TaktInner.java.
 *
 * Threads: any, once the parts have loaded. */
#ifndef TAKT_AGENT_HOOKS_JDK_INNER_ACCESSES_H
#define TAKT_AGENT_HOOKS_JDK_INNER_ACCESSES_H

#include "agent/core/part.h"

enum {
    /* A position is a number of visits and, in the bits below it, a site that is never 0. */
    TAKT_INNER_SITE_BITS = 9,
    /* Every inner access is a visit of this one too. */
    TAKT_ANY_INNER_SITE = 256,
};

void takt_inner_accesses_load(takt_setup *setup);

/* TAKT_GROUP_INNER_ACCESSES for a class of the JDK's that has them; otherwise 0. */
uint32_t takt_inner_access_group_of(const char *class_name);

#endif
