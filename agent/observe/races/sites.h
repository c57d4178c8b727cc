/* The instructions that the race detector sees, and the fields that they turn out to name.
 *
 * Threads: any may number or look up a site. What is learnt later needs the serial run's lock.
 * Memory: sites are never freed. */
#ifndef TAKT_AGENT_OBSERVE_RACES_SITES_H
#define TAKT_AGENT_OBSERVE_RACES_SITES_H

#include <stdatomic.h>

#include "agent/core/part.h"

typedef enum takt_race_site_kind {
    TAKT_SITE_OF_FIELD,
    TAKT_SITE_OF_ELEMENT,
    TAKT_SITE_OF_COLLECTION,
    TAKT_SITE_OF_HANDLE,
    TAKT_SITE_OF_JOIN,
} takt_race_site_kind;

typedef struct takt_race_site {
    takt_race_site_kind kind;
    bool is_write, is_static;
    const char *method, *owner, *member;

    /* Of a field, once it is resolved. */
    bool is_resolved;
    atomic_bool is_idle; /* its accesses neither race nor order, and are not watched */
    bool is_volatile, may_race, is_watched;
    bool is_accessor; /* the method only stands for the field, as Scala's getters and setters do */
    uint32_t ancestors; /* from `owner` to the class that declares it */
    uint64_t key;
    const char *name; /* pkg.Class.field */

    /* For accesses.c. */
    struct takt_kept_access *latest;
    uint32_t stacks;
} takt_race_site;

/* With any globs, only the fields that they match may race. */
void takt_race_sites_watch(takt_globs watched);

takt_site_numbering takt_race_site_of_access, takt_race_site_of_collection,
    takt_race_site_of_handle, takt_race_site_of_join;

takt_race_site *takt_race_site_at(int32_t number);
size_t takt_race_site_count(void);

/* `holder` is what the rewriter shows of the access. */
void takt_race_site_resolve(takt_race_site *site, JNIEnv *jni, jobject holder);

/* Whether `glob` matches a field of the application's classes that are loaded. */
bool takt_race_field_exists(JNIEnv *jni, const char *glob);

#endif
