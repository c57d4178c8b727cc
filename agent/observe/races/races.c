/* The part behind `races` and `watch=`. The application's classes show it each access to a field or
 * an element, and each call of a collection. */
#include <string.h>

#include "agent/jvm/jvm.h"
#include "agent/jvm/object_map.h"
#include "agent/observe/races/accesses.h"
#include "agent/observe/races/meetings.h"
#include "agent/observe/races/suspects.h"
#include "agent/observe/races/wholes.h"
#include "agent/observe/state/details.h"
#include "agent/observe/state/shape.h"
#include "agent/observe/state/sites.h"

enum {
    RECENT_BITS = 12,
    LOCAL_REFERENCES = 64,
};

static takt_globs globs;

/* Hashes of accesses that were checked. A repeat of one takes no lock and calls nothing. */
static _Atomic uint64_t recent[1 << RECENT_BITS];

static uint64_t hash_of(jobject holder, jint index, jint number) {
    uint64_t since = atomic_load_explicit(&takt_ordering_changes, memory_order_relaxed);
    uint64_t place =
        takt_hash_pair(takt_address_of(holder), (uint64_t)number << 32 | (uint32_t)index);
    return takt_hash_pair(place, since);
}

static _Atomic uint64_t *recent_at(uint64_t hash) {
    return &recent[hash >> (64 - RECENT_BITS)];
}

static bool is_recent(uint64_t hash) {
    return atomic_load_explicit(recent_at(hash), memory_order_relaxed) == hash;
}

/* A loop says each thing once a turn. */
static void tell(const takt_racer *racer, const takt_race_site *site) {
    static takt_numbering told;
    static uint64_t told_in;
    const char *line = takt_site_of_caller(TAKT_BRIDGE_FRAMES + site->is_accessor);
    if (told_in != racer->turn)
        takt_numbering_clear(&told);
    told_in = racer->turn;
    uint32_t known = told.count;
    if (takt_numbering_add(&told, takt_hash_pair((uintptr_t)line, site->key + site->is_write)) <=
        known)
        return;
    takt_buffer text = {0};
    takt_buffer_printf(&text, "%s %s at %s", site->is_write ? "writes" : "reads", site->name,
                       line ? line : "a library's code");
    takt_details_add(TAKT_DETAIL_ACCESS, takt_buffer_text(&text));
    takt_buffer_free(&text);
}

/* The JVM orders a class's initialiser before every use of the class. */
static void check(const takt_racer *racer, takt_access access, uint64_t hash) {
    if (racer->thread->initialising)
        return;
    if (access.holder)
        takt_accesses_add(racer, &access);
    if (!access.site->is_watched)
        atomic_store_explicit(recent_at(hash), hash, memory_order_relaxed);
}

static void use_field(const takt_racer *racer, takt_race_site *site, jobject holder,
                      uint64_t hash) {
    JNIEnv *jni = racer->thread->jni;
    if (!site->is_resolved && (*jni)->EnsureLocalCapacity(jni, LOCAL_REFERENCES) == JNI_OK)
        takt_race_site_resolve(site, jni, holder);
    if (!site->name)
        return;
    for (uint32_t i = 0; site->is_static && holder && i < site->ancestors; i++)
        holder = (*jni)->GetSuperclass(jni, holder);
    if (site->is_watched)
        tell(racer, site);
    if (site->is_volatile && holder)
        takt_ordering_volatile(racer, holder, site->key, site->is_static, site->is_write);
    if (site->may_race)
        check(racer, (takt_access){holder, site->key, site->name, site}, hash);
}

static void JNICALL see_access(JNIEnv *jni, jclass bridge, jobject holder, jint index,
                               jint number) {
    (void)bridge;
    takt_race_site *site = takt_race_site_at(number);
    uint64_t hash = hash_of(holder, index, number);
    takt_racer racer;
    if (atomic_load_explicit(&site->is_idle, memory_order_relaxed) || is_recent(hash) ||
        !takt_ordering_enter(&racer))
        return;
    if (site->kind == TAKT_SITE_OF_FIELD)
        use_field(&racer, site, holder, hash);
    else if (index >= 0 && index < (*jni)->GetArrayLength(jni, holder))
        check(&racer, (takt_access){holder, (uint64_t)index, NULL, site}, hash);
    takt_ordering_leave(&racer);
}

static void use_collection(const takt_racer *racer, takt_race_site *site, jobject receiver,
                           uint64_t hash) {
    JNIEnv *jni = racer->thread->jni;
    const char *name = takt_unguarded_collection(jni, receiver);
    jobject whole = name ? takt_whole_of(jni, receiver) : NULL;
    const char *whole_name = whole ? takt_unguarded_collection(jni, whole) : NULL;
    check(racer,
          (takt_access){whole_name ? whole : NULL, 0, name && strchr(name, '$') ? whole_name : name,
                        site},
          hash);
}

static void JNICALL see_call(JNIEnv *jni, jclass bridge, jobject receiver, jobject argument,
                             jint number) {
    (void)bridge;
    takt_race_site *site = takt_race_site_at(number);
    uint64_t hash = hash_of(receiver, 0, number);
    takt_racer racer;
    if (is_recent(hash) || !takt_ordering_enter(&racer))
        return;
    if (site->kind == TAKT_SITE_OF_COLLECTION) {
        use_collection(&racer, site, receiver, hash);
    } else if (site->kind == TAKT_SITE_OF_JOIN) {
        takt_ordering_join(&racer, receiver);
    } else {
        bool is_static = strstr(takt_shape_of(jni, receiver)->name, "$FieldStatic") != NULL;
        takt_ordering_handle(&racer, is_static ? NULL : argument, site->is_write);
    }
    takt_ordering_leave(&racer);
}

#define RACES "invokestatic java/lang/TaktRaces."
#define SEES_ACCESSES(class_glob, group_bits)                                                      \
    {                                                                                              \
        TAKT_HOOK_SEE_ACCESS, class_glob, .code = RACES "accessing(Ljava/lang/Object;II)V",        \
                                          .groups = (group_bits), .is_expendable = true,           \
                                          .number_site = takt_race_site_of_access                  \
    }
#define SEES_CALLS(call_glob, what)                                                                \
    {                                                                                              \
        TAKT_HOOK_SEE_CALL, "*", .call = (call_glob),                                              \
                                 .code = RACES "calling(Ljava/lang/Object;Ljava/lang/Object;I)V",  \
                                 .groups = TAKT_GROUP_APPLICATION, .is_expendable = true,          \
                                 .number_site = takt_race_site_of_##what                           \
    }

static const takt_hook hooks[] = {
    SEES_ACCESSES("*", TAKT_GROUP_APPLICATION),
    /* These hold the program's local lazy values. */
    SEES_ACCESSES("scala/runtime/Lazy*", TAKT_GROUP_LIBRARY),
    SEES_CALLS("java/util/*.*", collection),
    SEES_CALLS("java/lang/Iterable.*", collection),
    SEES_CALLS("java/lang/invoke/VarHandle.*", handle),
    SEES_CALLS("*/misc/Unsafe.*", handle),
    SEES_CALLS("scala/runtime/LazyVals$.*", handle),
    /* Up to JDK 11 the method is native, and takes no hook itself. */
    SEES_CALLS("*.isAlive()Z", join),
};

static const takt_native natives[] = {
    TAKT_NATIVE(TaktRaces, seeAccess, see_access),
    TAKT_NATIVE(TaktRaces, seeCall, see_call),
};

static bool load(takt_setup *setup) {
    globs = takt_setup_options(setup)->watch;
    if (!globs.count && !takt_setup_options(setup)->races)
        return false;
    takt_race_sites_watch(globs);
    takt_ordering_load();
    takt_meetings_load(setup);
    takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
    return true;
}

static takt_error begin(takt_run *run, takt_thread *main_thread) {
    (void)run;
    const takt_managed_thread *managed = takt_managed_on(main_thread);
    if (managed)
        takt_suspects_begin(managed->serial);
    return TAKT_OK;
}

static void end(takt_run *run, JNIEnv *jni, takt_conclusion *conclusion) {
    (void)run, (void)conclusion;
    for (size_t i = 0; jni && i < globs.count; i++) {
        if (!takt_race_field_exists(jni, globs.items[i]))
            takt_say("watch=%s matched no field of the application's classes that were loaded",
                     globs.items[i]);
    }
}

static void clear(takt_run *run, JNIEnv *jni, takt_remains *remains) {
    (void)run, (void)remains;
    takt_accesses_clear(jni);
    takt_ordering_clear(jni);
}

static void collected(void) {
    takt_ordering_changes++;
}

const takt_part takt_races_part = {.name = "races",
                                   .depth = TAKT_DEPTH_INNERMOST,
                                   .load = load,
                                   .run_begin = begin,
                                   .run_end = end,
                                   .run_clear = clear,
                                   .thread_end = takt_ordering_thread_end,
                                   .collected = collected};
