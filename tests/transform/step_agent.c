/* A JVMTI agent that counts instructions by single-stepping, and so owes nothing to the rewriter.
 *
 * It follows the main thread through classes in the package `subjects`, and writes lines of a
 * calling context and a count to the file that its option names. */
#include <jvmti.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST = 256,
    CACHE_SIZE = 4093,
};

static const char package[] = "Lsubjects/";

static FILE *out;

/* The frame that the latest steps were in, whose line is waiting for its count. */
static struct {
    jmethodID method;
    jint depth;
    long steps;
} run;

static struct {
    jmethodID method;
    char *name;
} cache[CACHE_SIZE];

static bool is_subject(const char *signature) {
    return strncmp(signature, package, strlen(package)) == 0 && !strstr(signature, "$$Lambda");
}

/* `Class.method`, or NULL outside the package. */
static const char *name_of(jvmtiEnv *jvmti, jmethodID method) {
    size_t slot = (uintptr_t)method / sizeof(void *) % CACHE_SIZE;
    if (cache[slot].method == method)
        return cache[slot].name;
    jclass owner = NULL;
    char *signature = NULL;
    char *name = NULL;
    if ((*jvmti)->GetMethodDeclaringClass(jvmti, method, &owner) ||
        (*jvmti)->GetClassSignature(jvmti, owner, &signature, NULL) ||
        (*jvmti)->GetMethodName(jvmti, method, &name, NULL, NULL))
        abort();
    free(cache[slot].name);
    cache[slot].method = method;
    cache[slot].name = NULL;
    if (is_subject(signature) &&
        asprintf(&cache[slot].name, "%.*s.%s", (int)strlen(signature) - 2, signature + 1, name) < 0)
        abort();
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    return cache[slot].name;
}

static void end_run(void) {
    if (run.steps)
        fprintf(out, " %ld\n", run.steps);
    run.steps = 0;
}

static void write_context(jvmtiEnv *jvmti) {
    jvmtiFrameInfo frames[DEEPEST];
    jint count = 0;
    if ((*jvmti)->GetStackTrace(jvmti, NULL, 0, DEEPEST, frames, &count) || count == DEEPEST)
        abort();
    while (count--) {
        const char *name = name_of(jvmti, frames[count].method);
        if (name)
            fprintf(out, ";%s", name);
    }
}

static void JNICALL on_step(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jmethodID method,
                            jlocation location) {
    (void)jni, (void)location;
    jint depth = 0;
    if (!name_of(jvmti, method) || (*jvmti)->GetFrameCount(jvmti, thread, &depth))
        return;
    if (method != run.method || depth != run.depth) {
        end_run();
        write_context(jvmti);
        run.method = method;
        run.depth = depth;
    }
    run.steps++;
}

static void JNICALL on_prepare(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jclass prepared) {
    (void)jni;
    char *signature = NULL;
    if ((*jvmti)->GetClassSignature(jvmti, prepared, &signature, NULL))
        abort();
    if (is_subject(signature))
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_SINGLE_STEP, thread);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    (void)reserved;
    out = fopen(options, "w");
    jvmtiEnv *jvmti = NULL;
    jvmtiCapabilities wanted = {.can_generate_single_step_events = 1};
    jvmtiEventCallbacks callbacks = {.SingleStep = on_step, .ClassPrepare = on_prepare};
    if (!out || (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) ||
        (*jvmti)->AddCapabilities(jvmti, &wanted) ||
        (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) ||
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_CLASS_PREPARE, NULL))
        return JNI_ERR;
    return JNI_OK;
}

JNIEXPORT void JNICALL Agent_OnUnload(JavaVM *vm) {
    (void)vm;
    end_run();
    fclose(out);
}
