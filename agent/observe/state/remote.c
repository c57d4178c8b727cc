#include "agent/observe/state/remote.h"

#include <inttypes.h>

#include "agent/core/run.h"
#include "agent/hooks/akka/hooks.h"
#include "agent/observe/state/details.h"
#include "base/real_time.h"
#include "base/text.h"

static void note(JNIEnv *jni, jstring route, takt_detail_kind kind) {
    const char *text = takt_details_thread() ? (*jni)->GetStringUTFChars(jni, route, NULL) : NULL;
    if (!text)
        return;
    takt_run *run = takt_run_current();
    takt_buffer detail = {0};
    takt_buffer_printf(
        &detail, "%" PRIu64 "\n",
        takt_the_control->has_virtual_time ? 0 : takt_real_time_ns() - takt_run_start_ns(run));
    takt_text_append_utf8(&detail, text);
    (*jni)->ReleaseStringUTFChars(jni, route, text);
    takt_observers_want_all = true;
    if (kind == TAKT_DETAIL_ARRIVAL)
        takt_details_arrive(takt_buffer_text(&detail));
    else
        takt_details_add(kind, takt_buffer_text(&detail));
    takt_buffer_free(&detail);
}

static void JNICALL departed(JNIEnv *jni, jclass bridge, jstring route) {
    (void)bridge;
    note(jni, route, TAKT_DETAIL_DEPARTURE);
}

static void JNICALL arrived(JNIEnv *jni, jclass bridge, jstring route) {
    (void)bridge;
    note(jni, route, TAKT_DETAIL_ARRIVAL);
}

static void JNICALL dispatched(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    takt_details_arrive("");
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktRemote, departed, departed),
    TAKT_NATIVE(TaktRemote, arrived, arrived),
    TAKT_NATIVE(TaktRemote, dispatched, dispatched),
};

void takt_remote_load(takt_setup *setup) {
    takt_actor_hooks_add(setup, TAKT_ACTOR_REMOTE);
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
