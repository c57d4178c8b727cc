/* Whose a class is. */
#ifndef TAKT_AGENT_JVM_GROUPS_H
#define TAKT_AGENT_JVM_GROUPS_H

/* Bits for takt_hook.groups. A row applies to a class that has any of the row's bits. */
enum {
    TAKT_GROUP_BOOT = 1 << 0,    /* from the boot or platform loader, or Spring Boot's launcher */
    TAKT_GROUP_LIBRARY = 1 << 1, /* TAKT_PACKAGES_LIBRARIES */
    TAKT_GROUP_APPLICATION = 1 << 2,
    TAKT_GROUP_PROFILED = 1 << 3,   /* every class, if this JVM profiles */
    TAKT_GROUP_COUNTED = 1 << 4,    /* a class in the profile's scope */
    TAKT_GROUP_ORDERED = 1 << 5,    /* see hooks/jdk/sections.h */
    TAKT_GROUP_OWN_POINTS = 1 << 6, /* these two: see hooks/jdk/switch_points.h */
    TAKT_GROUP_LIBRARY_POINTS = 1 << 7,
    TAKT_GROUP_INNER_SYNC = 1 << 8, /* these two: see hooks/jdk/inner_points.h */
    TAKT_GROUP_INNER_FIELDS = 1 << 9,
    TAKT_GROUP_INNER_ACCESSES = 1 << 10, /* see hooks/jdk/inner_accesses.h */
};

#endif
