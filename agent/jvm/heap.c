#include "agent/jvm/heap.h"

#include "agent/jvm/jvm.h"

typedef jlong measure(void);

static jlong ask(measure *_Atomic *function, const char *symbol) {
    if (!*function)
        *function = (measure *)takt_jvm_symbol(symbol);
    return (*function)();
}

jlong takt_heap_free(void) {
    static measure *_Atomic function;
    return ask(&function, "JVM_FreeMemory");
}

jlong takt_heap_total(void) {
    static measure *_Atomic function;
    return ask(&function, "JVM_TotalMemory");
}

jlong takt_heap_limit(void) {
    static measure *_Atomic function;
    return ask(&function, "JVM_MaxMemory");
}
