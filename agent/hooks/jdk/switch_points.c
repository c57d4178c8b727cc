#include "agent/hooks/jdk/switch_points.h"

#include <string.h>

#include "agent/hooks/jdk/inner_points.h"
#include "agent/hooks/jdk/shared_state.h"
#include "agent/jvm/bridge.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"
#include "base/packages.h"

#define BRIDGE "java/lang/TaktSwitch"
#define CALL(method) "invokestatic " BRIDGE "." method

/* As in the bridge. */
enum {
    USE_READ,
    USE_WRITE,
    USE_ENTERED
};

#define POINT(hook_kind, group, snippet, ...)                                                      \
    {                                                                                              \
        TAKT_HOOK_##hook_kind, "*", .code = "ldc_site | " snippet, .groups = (group),              \
                                    .is_expendable = true, __VA_ARGS__                             \
    }
#define OF_HOLDER "(Ljava/lang/Object;III)V"
#define ACCESS(hook_kind, group, kind, method, ...)                                                \
    POINT(hook_kind, group, kind CALL(method OF_HOLDER), .takes_holder = true, __VA_ARGS__)
/* `kind` pushes a takt_point_kind. */
#define SYNC_POINTS(group, kind)                                                                   \
    {TAKT_HOOK_BEFORE_LOCK, "*", .groups = (group), .is_expendable = true,                         \
     .code = "dup | ldc_site | " kind CALL("lock(Ljava/lang/Object;II)V")},                        \
        POINT(AFTER_LOCK, group, kind CALL("entered(Ljava/lang/Object;II)V"),                      \
              .methods = TAKT_METHODS_SYNCHRONIZED),                                               \
        ACCESS(VOLATILE_READ, group, kind, "read", ),                                              \
        ACCESS(VOLATILE_WRITE, group, kind, "publish", ),                                          \
        ACCESS(BEFORE_CALL, group, kind, "publish", .call = "java/lang/invoke/VarHandle.*"),       \
        ACCESS(BEFORE_CALL, group, kind, "publish",                                                \
               .call = "sun/misc/Unsafe.*(Ljava/lang/Object;J*"),                                  \
        ACCESS(BEFORE_CALL, group, kind, "write",                                                  \
               .call = "java/util/concurrent/locks/LockSupport.*")

static const takt_hook sync_rows[] = {
    TAKT_JDK_FIELD("java/lang/Class", "taktSharing:I"),
    SYNC_POINTS(TAKT_GROUP_OWN_POINTS, "iconst_1 | "),
    SYNC_POINTS(TAKT_GROUP_LIBRARY_POINTS, "iconst_2 | "),
    /* Only a call's receiver tells whether it is shared state. */
    POINT(AROUND_CALL, TAKT_GROUP_OWN_POINTS, CALL("call(Ljava/lang/Object;I)I"), .call = "*",
          .exit_code = CALL("called(I)V")),
    POINT(AROUND_CALL, TAKT_GROUP_LIBRARY_POINTS, CALL("libraryCall(Ljava/lang/Object;I)I"),
          .call = "java/util/*", .exit_code = "pop"),
};

#define OF_THREAD(member)                                                                          \
    ACCESS(BEFORE_CALL, TAKT_GROUP_OWN_POINTS, "bipush 64 | ", "write", .call = "*." member)

static const takt_hook thread_state_rows[] = {
    OF_THREAD("interrupt()V"),
    OF_THREAD("*nterrupted()Z"),
    OF_THREAD("isAlive()Z"),
    OF_THREAD("getState()Ljava/lang/Thread$State;"),
};

static const takt_hook field_rows[] = {
    ACCESS(PLAIN_READ, TAKT_GROUP_OWN_POINTS, "iconst_4 | ", "read", ),
    ACCESS(PLAIN_WRITE, TAKT_GROUP_OWN_POINTS, "iconst_4 | ", "write", ),
};

static jint JNICALL reached(JNIEnv *jni, jclass bridge, jobject holder, jint slot, jint site,
                            jint kind, jint use) {
    (void)jni, (void)bridge;
    takt_switch_point point = {.kind = (takt_point_kind)kind,
                               .site = takt_point_site((uint16_t)site),
                               .monitor = use == USE_ENTERED ? holder : NULL,
                               .holder = holder,
                               .slot = (uint32_t)slot,
                               .is_write = use != USE_READ};
    return (jint)takt_the_control->reach_point(takt_thread_current(), &point);
}

/* The bits of Class.taktSharing, beside the kind of point that splits a call. */
enum {
    KNOWN = 1 << 4,
    SHARED = 1 << 5
};

static jint JNICALL sharing_of(JNIEnv *jni, jclass bridge, jclass type) {
    (void)bridge;
    uint32_t sharing = KNOWN;
    for (; type; type = (*jni)->GetSuperclass(jni, type)) {
        takt_buffer name = {0};
        for (const char *at = takt_name_text(takt_name_of_class(jni, type)); *at; at++)
            takt_buffer_append(&name, *at == '.' ? "/" : at, 1);
        sharing |= takt_inner_kind_of(takt_buffer_text(&name)) |
                   (takt_class_is_shared_state(takt_buffer_text(&name)) ? SHARED : 0);
        takt_buffer_free(&name);
    }
    return (jint)sharing;
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktSwitch, reached, reached),
    TAKT_NATIVE(TaktSwitch, sharingOf, sharing_of),
};

uint32_t takt_switch_group_of(const char *class_name, uint32_t groups) {
    uint32_t inner =
        groups & (TAKT_GROUP_BOOT | TAKT_GROUP_LIBRARY) ? takt_inner_groups_of(class_name) : 0;
    if (!(groups & TAKT_GROUP_ORDERED))
        return inner;
    takt_bytes name = {(const uint8_t *)class_name, strlen(class_name)};
    return groups & TAKT_GROUP_LIBRARY || takt_internal_name_is_in(name, TAKT_PACKAGES_LOGGERS)
               ? TAKT_GROUP_LIBRARY_POINTS | inner
               : TAKT_GROUP_OWN_POINTS;
}

void takt_switch_points_load(takt_setup *setup) {
    takt_setup_hooks(setup, sync_rows, TAKT_COUNT(sync_rows));
    if (takt_control_needs(TAKT_NEEDS_FIELD_POINTS))
        takt_setup_hooks(setup, field_rows, TAKT_COUNT(field_rows));
    if (takt_setup_options(setup)->strategy == TAKT_STRATEGY_OPTION_EXHAUSTIVE)
        takt_setup_hooks(setup, thread_state_rows, TAKT_COUNT(thread_state_rows));
    takt_inner_points_load(setup);
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}

void takt_switch_points_choose(JNIEnv *jni, uint32_t kinds) {
    jclass bridge = takt_bridge_class(BRIDGE);
    (*jni)->SetStaticIntField(jni, bridge, (*jni)->GetStaticFieldID(jni, bridge, "kinds", "I"),
                              (jint)kinds);
    takt_switch_points_forget_skips(jni);
}

void takt_switch_points_forget_skips(JNIEnv *jni) {
    jclass bridge = takt_bridge_class(BRIDGE);
    (*jni)->SetStaticObjectField(jni, bridge, (*jni)->GetStaticFieldID(jni, bridge, "skips", "[I"),
                                 NULL);
}
