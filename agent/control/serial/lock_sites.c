#include "agent/control/serial/lock_sites.h"

#include "agent/jvm/parked.h"
#include "agent/jvm/stack.h"
#include "base/lock.h"
#include "base/numbering.h"

#define CALL(method) "invokestatic java/lang/TaktLockSites." method
#define OWNABLE "java/util/concurrent/locks/AbstractOwnableSynchronizer"

static struct {
    takt_lock lock;
    takt_numbering sites;
    takt_buffer lines; /* of const char *, by the numbers of `sites` */
    takt_arena texts;
} known = {.lock = TAKT_LOCK(LOCK_SITES)};

static int32_t number_site(const takt_site *site) {
    return (int32_t)(site->id % INT32_MAX) + 1;
}

#define TAKES(glob)                                                                                \
    {TAKT_HOOK_SEE_CALL,                                                                           \
     "*",                                                                                          \
     .call = (glob),                                                                               \
     .groups = TAKT_GROUP_APPLICATION,                                                             \
     .is_expendable = true,                                                                        \
     .code = CALL("begin(Ljava/lang/Object;Ljava/lang/Object;I)V"),                                \
     .number_site = number_site},                                                                  \
    {                                                                                              \
        TAKT_HOOK_AFTER_CALL, "*", .call = (glob), .groups = TAKT_GROUP_APPLICATION,               \
                                   .is_expendable = true, .code = CALL("end()V")                   \
    }

static const takt_hook hooks[] = {
    TAKT_JDK_FIELD("java/lang/Thread", "taktLockSite:I"),
    TAKT_JDK_FIELD(OWNABLE, "taktSite:I"),
    {TAKT_HOOK_ENTRY, OWNABLE, "setExclusiveOwnerThread(*",
     .code = "aload_0 | aload_1 | " CALL("of(Ljava/lang/Thread;)I") " | putfield this.taktSite:I"},
    TAKES("*.lock*()V"),
    TAKES("*.tryLock(*)Z"),
    TAKES("java/util/concurrent/locks/*.await*"),
};

static void JNICALL describe(JNIEnv *jni, jclass bridge, jint site) {
    (void)jni, (void)bridge;
    takt_buffer frame = {0};
    takt_stack_append(&frame, NULL, "", 1);
    takt_acquire(&known.lock);
    uint32_t number = takt_numbering_add(&known.sites, (uint64_t)site);
    const char **line = number ? takt_array_at(&known.lines, number, sizeof *line) : NULL;
    if (line && !*line && !frame.failed)
        *line = takt_arena_text(&known.texts, takt_buffer_text(&frame), frame.size);
    takt_release(&known.lock);
    takt_buffer_free(&frame);
}

static const takt_native natives[] = {TAKT_NATIVE(TaktLockSites, describe, describe)};

void takt_lock_sites_load(takt_setup *setup) {
    takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}

const char *takt_lock_taken_at(JNIEnv *jni, jobject synchronizer) {
    jint site = takt_synchronizer_site(jni, synchronizer);
    takt_acquire(&known.lock);
    const char **line = takt_array_at(
        &known.lines, takt_numbering_find(&known.sites, (uint64_t)site), sizeof *line);
    const char *found = line && *line ? *line : "";
    takt_release(&known.lock);
    return found;
}
