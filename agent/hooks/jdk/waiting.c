#include "agent/hooks/jdk/waiting.h"

#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"
#include "base/real_time.h"

takt_waiting_natives takt_real;

void *takt_waiting_natives_swap(const takt_waiting_natives *replacements,
                                const takt_native_binding *binding) {
#define SWAP(class_glob, name, member)                                                             \
    { class_glob, name, (void *)replacements->member, (void **)&takt_real.member }
    const takt_native_swap swaps[] = {
        SWAP("*/misc/Unsafe", "park", park),
        SWAP("*/misc/Unsafe", "unpark", unpark),
        SWAP("java/lang/Thread", "sleep", sleep),
        SWAP("java/lang/Thread", "sleep0", sleep),
        SWAP("java/lang/Thread", "sleepNanos0", sleep),
        SWAP("java/lang/Thread", "yield", yield),
        SWAP("java/lang/Thread", "yield0", yield),
        SWAP("java/lang/Thread", "interrupt0", interrupt),
        SWAP("java/lang/Object", "wait", wait),
        SWAP("java/lang/Object", "wait0", wait),
    };
#undef SWAP
    return takt_native_swap_find(swaps, TAKT_COUNT(swaps), binding);
}

uint64_t takt_sleep_unit_ns(void) {
    return takt_jvm.version < 21 ? TAKT_NS_PER_MS : 1;
}
