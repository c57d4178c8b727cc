/* A JVMTI agent that rewrites every class by the broad plan, and says on standard output what it
 * did. Its options are any of `sampled`, `exact`, `hooks`, and `spoil`, which makes every <clinit>
 * of Scala's library unverifiable, to show that a mistake would be noticed. */
#include <jvmti.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/transform/broad_plan.h"

static takt_plan plan;
static atomic_int rewritten;

static void JNICALL on_class(jvmtiEnv *jvmti, JNIEnv *jni, jclass redefined, jobject loader,
                             const char *name, jobject domain, jint size,
                             const unsigned char *bytes, jint *new_size,
                             unsigned char **new_bytes) {
    (void)jni, (void)redefined, (void)loader, (void)domain;
    if (!name || strcmp(name, plan.names->owner) == 0)
        return;
    takt_rewrite_report report;
    takt_error error = takt_rewrite((takt_bytes){bytes, (size_t)size}, &plan, &report);
    if (error)
        printf("refused %s: %s\n", name, takt_error_text(error));
    for (size_t i = 0; i < report.skip_count; i++)
        printf("skipped %s.%s: %s\n", name, report.skips[i].method ? report.skips[i].method : "*",
               takt_skip_reason_text(report.skips[i].reason));
    fflush(stdout);
    if (report.bytes.size &&
        (*jvmti)->Allocate(jvmti, (jlong)report.bytes.size, new_bytes) == JVMTI_ERROR_NONE) {
        memcpy(*new_bytes, report.bytes.data, report.bytes.size);
        *new_size = (jint)report.bytes.size;
        rewritten++;
    }
    takt_error_free(error);
    takt_rewrite_report_free(&report);
}

static takt_hook_set *spoiling_hooks_new(void) {
    static const takt_hook row = {TAKT_HOOK_ENTRY, "scala/*", "<clinit>()V",
                                  .code = "iconst_0 | arraylength | pop"};
    takt_hook_set *set = NULL;
    if (takt_hook_set_new(&row, 1, &set))
        abort();
    return set;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    (void)reserved;
    takt_counting counting = strstr(options, "exact")     ? TAKT_COUNTING_EXACT
                             : strstr(options, "sampled") ? TAKT_COUNTING_SAMPLED
                                                          : TAKT_COUNTING_NONE;
    plan = broad_plan(counting, strstr(options, "hooks") ? broad_hooks_new() : NULL);
    if (strstr(options, "spoil"))
        plan.hooks = spoiling_hooks_new();

    jvmtiEnv *jvmti = NULL;
    jvmtiCapabilities wanted = {.can_generate_all_class_hook_events = 1,
                                .can_generate_early_class_hook_events = 1};
    jvmtiEventCallbacks callbacks = {.ClassFileLoadHook = on_class};
    if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_9) ||
        (*jvmti)->AddCapabilities(jvmti, &wanted) ||
        (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) ||
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK,
                                           NULL))
        return JNI_ERR;
    return JNI_OK;
}

JNIEXPORT void JNICALL Agent_OnUnload(JavaVM *vm) {
    (void)vm;
    printf("rewritten %d\n", rewritten);
}
