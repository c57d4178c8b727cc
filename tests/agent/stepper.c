/* An agent that counts bytecodes by single-stepping, and so owes nothing to the rewriter.
 *
 * Its option is a file, which gets a line `pkg.Class.method count` for each method of the package
 * `subjects` that the main thread ran. */
#include <jvmti.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SLOTS = 1 << 16
};

static const char PACKAGE[] = "Lsubjects/";

static struct {
    jmethodID method;
    unsigned long steps;
} counts[SLOTS];

static char *out_path;

static void JNICALL on_step(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jmethodID method,
                            jlocation location) {
    (void)jvmti, (void)jni, (void)thread, (void)location;
    size_t slot = (size_t)method / sizeof(void *) % SLOTS;
    while (counts[slot].method && counts[slot].method != method)
        slot = (slot + 1) % SLOTS;
    counts[slot].method = method;
    counts[slot].steps++;
}

static void JNICALL on_init(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    (void)jni;
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_SINGLE_STEP, thread);
}

static void print_count(jvmtiEnv *jvmti, FILE *out, jmethodID method, unsigned long steps) {
    jclass type;
    char *signature, *name;
    if ((*jvmti)->GetMethodDeclaringClass(jvmti, method, &type) ||
        (*jvmti)->GetClassSignature(jvmti, type, &signature, NULL) ||
        (*jvmti)->GetMethodName(jvmti, method, &name, NULL, NULL))
        return;
    if (strncmp(signature, PACKAGE, strlen(PACKAGE)) == 0 && !strstr(signature, "$$Lambda")) {
        const char *simple = signature + strlen(PACKAGE);
        fprintf(out, "subjects.%.*s.%s %lu\n", (int)strlen(simple) - 1, simple, name, steps);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
}

static void JNICALL on_death(jvmtiEnv *jvmti, JNIEnv *jni) {
    (void)jni;
    FILE *out = fopen(out_path, "w");
    if (!out)
        abort();
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (counts[slot].method)
            print_count(jvmti, out, counts[slot].method, counts[slot].steps);
    fclose(out);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    (void)reserved;
    out_path = strdup(options);
    jvmtiEnv *jvmti;
    jvmtiCapabilities wanted = {.can_generate_single_step_events = 1};
    jvmtiEventCallbacks callbacks = {.VMInit = on_init, .VMDeath = on_death, .SingleStep = on_step};
    if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) ||
        (*jvmti)->AddCapabilities(jvmti, &wanted) ||
        (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) ||
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL) ||
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL))
        return JNI_ERR;
    return JNI_OK;
}
