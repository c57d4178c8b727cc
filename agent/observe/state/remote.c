#include "agent/observe/state/remote.h"

#include <classfile_constants.h>
#include <inttypes.h>

#include "agent/core/run.h"
#include "agent/observe/state/details.h"
#include "base/real_time.h"
#include "base/text.h"

#define OBJECT "Ljava/lang/Object;"
#define REMOTE "invokestatic java/lang/TaktRemote."
#define ROW(hook_kind, class_glob, member_glob, snippet)                                           \
    {                                                                                              \
        .kind = TAKT_HOOK_##hook_kind, .class_name = (class_glob), .member = (member_glob),        \
        .code = (snippet), .groups = TAKT_GROUP_LIBRARY                                            \
    }
#define ADDRESS(LIB, name, body)                                                                   \
    {                                                                                              \
        .kind = TAKT_HOOK_ADD_METHOD, .class_name = LIB "remote/artery/Association",               \
        .member = name "()" OBJECT, .code = "aload_0 | " body " | areturn",                        \
        .access = JVM_ACC_PUBLIC | JVM_ACC_SYNTHETIC, .groups = TAKT_GROUP_LIBRARY                 \
    }
#define ENVELOPE(LIB, call) "aload_1 | invokeinterface " LIB "remote/artery/InboundEnvelope." call

/* clang-format off */
#define ROWS(LIB)                                                                                  \
    ROW(ENTRY, LIB "remote/RemoteActorRef", "$bang(*",                                             \
        "aload_0 | invokevirtual this.localAddressToUse()L" LIB "actor/Address; | "                \
        "aload_0 | invokevirtual this.path()L" LIB "actor/ActorPath; | "                           \
        "aload_1 | " REMOTE "departing(" OBJECT OBJECT OBJECT ")V"),                               \
    ROW(ENTRY, LIB "remote/artery/MessageDispatcher", "dispatch(*",                                \
        ENVELOPE(LIB, "association()L" LIB "remote/artery/OutboundContext; | ")                    \
        ENVELOPE(LIB, "recipient()L" LIB "actor/InternalActorRef; | ")                             \
        "invokevirtual " LIB "actor/ActorRef.path()L" LIB "actor/ActorPath; | "                    \
        ENVELOPE(LIB, "message()" OBJECT " | ")                                                    \
        REMOTE "arriving(" OBJECT OBJECT OBJECT ")V"),                                             \
    ROW(RETURN, LIB "remote/artery/MessageDispatcher", "dispatch(*", REMOTE "dispatched()V"),      \
    ROW(ADD_INTERFACE, LIB "remote/artery/Association", "java/lang/TaktPeer", NULL),               \
    ADDRESS(LIB, "taktAddress", "invokevirtual this.remoteAddress()L" LIB "actor/Address;"),       \
    ADDRESS(LIB, "taktOwnAddress",                                                                 \
        "invokevirtual this.localAddress()L" LIB "remote/UniqueAddress; | "                        \
        "invokevirtual " LIB "remote/UniqueAddress.address()L" LIB "actor/Address;")
/* clang-format on */

static const takt_hook hooks[] = {ROWS("akka/"), ROWS("org/apache/pekko/")};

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
    takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
