/* A run with no schedule keeps its real clocks and seeds. Counted code that takes a value from one
 * may then take another path next time, so the first such call of each kind is named. */
#include "agent/core/part.h"

/* In the order of the numbers that the rows pass. */
static const struct {
    const char *kind;
    const char *deed;
} SOURCES[] = {
    {"clock", "read a clock"},
    {"random", "used an unseeded random generator"},
    {"cores", "asked for the number of cores"},
};

static void JNICALL note(JNIEnv *jni, jclass type, jint source) {
    (void)jni, (void)type;
    takt_run_uncontrolled(takt_run_current(), SOURCES[source].kind,
                          "the program %s, so counts that depend on that can differ between runs; "
                          "a seeded run fixes it",
                          SOURCES[source].deed);
}

static const takt_native natives[] = {TAKT_NATIVE(TaktUnseeded, note, note)};

#define BEFORE(call_glob, source, group)                                                           \
    {                                                                                              \
        TAKT_HOOK_BEFORE_CALL, "*",                                                                \
            .call = (call_glob),                                                                   \
            .code = "iconst_" #source " | invokestatic java/lang/TaktUnseeded.used(I)V",           \
            .groups = (group)                                                                      \
    }
#define CLOCK(call_glob) BEFORE(call_glob, 0, TAKT_GROUP_COUNTED)
#define RANDOM(call_glob) BEFORE(call_glob, 1, TAKT_GROUP_COUNTED)

static const takt_hook ROWS[] = {

    CLOCK("java/lang/System.currentTimeMillis()J"),
    CLOCK("java/time/*.now(*"),
    CLOCK("java/util/Date.<init>()V"),
    /* The JDK reads this one for time-outs and statistics. */
    BEFORE("java/lang/System.nanoTime()J", 0, TAKT_GROUP_APPLICATION | TAKT_GROUP_LIBRARY),

    RANDOM("java/util/Random.<init>()V"),
    RANDOM("java/util/SplittableRandom.<init>()V"),
    RANDOM("java/util/concurrent/ThreadLocalRandom.current(*"),
    RANDOM("java/util/UUID.randomUUID(*"),
    RANDOM("java/util/Collections.shuffle(Ljava/util/List;)V"),
    RANDOM("java/lang/*Math.random()D"),
    RANDOM("java/security/SecureRandom.next*"),
    RANDOM("scala/util/Random$.*"),

    BEFORE("java/lang/Runtime.availableProcessors()I", 2, TAKT_GROUP_COUNTED),
};

static bool load(takt_setup *setup) {
    if (!takt_control_needs(TAKT_NEEDS_ONLY_TURNS))
        return false;
    takt_setup_hooks(setup, ROWS, TAKT_COUNT(ROWS));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
    return true;
}

const takt_part takt_unseeded_part = {.name = "unseeded", .depth = TAKT_DEPTH_RUN, .load = load};
