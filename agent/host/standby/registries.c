#include "agent/host/standby/registries.h"

#include <string.h>

#include "agent/core/roles.h"
#include "agent/jvm/bridge.h"
#include "agent/jvm/java.h"

#define CALL "invokestatic java/lang/TaktRegistries."
#define LOG_MANAGER "java/util/logging/LogManager"
#define DRIVER_MANAGER "java/sql/DriverManager"

static const takt_hook ROWS[] = {
    {TAKT_HOOK_RETURN, LOG_MANAGER, "<clinit>()V", .code = CALL "loggingInitialised()V"},
    {TAKT_HOOK_ENTRY, LOG_MANAGER, "getLogManager(*", .code = CALL "usingLogging()V"},
    /* A shared library has its logger from an earlier run. */
    {TAKT_HOOK_ENTRY, "java/util/logging/Logger", "isLoggable(*", .code = CALL "usingLogging()V"},
    {TAKT_HOOK_RETURN, DRIVER_MANAGER, "<clinit>()V", .code = CALL "driversInitialised()V"},
    {TAKT_HOOK_ENTRY, DRIVER_MANAGER, "get*", .code = CALL "usingDrivers()V"},
    {TAKT_HOOK_ENTRY, "java/lang/management/ManagementFactory", "getPlatformMBeanServer(*",
     .code = CALL "usingBeans()V"},
    {TAKT_HOOK_ENTRY, "java/security/Security", "insertProviderAt(*",
     .code = CALL "addingProvider()V"},
};

/* In that role it draws the hashes that it would in a fresh JVM, and none of the program's. */
static void JNICALL as_initialiser(JNIEnv *jni, jclass type, jstring class_name, jstring method) {
    takt_thread *thread = takt_thread_current();
    const char *owner = (*jni)->GetStringUTFChars(jni, class_name, NULL);
    const char *name = owner ? (*jni)->GetStringUTFChars(jni, method, NULL) : NULL;
    if (name) {
        if (thread)
            takt_roles_push_initialiser(thread, takt_hash_text(owner, strlen(owner)), false);
        (*jni)->CallStaticVoidMethod(jni, type, (*jni)->GetStaticMethodID(jni, type, name, "()V"));
        if (thread)
            takt_roles_pop(thread);
        (*jni)->ReleaseStringUTFChars(jni, method, name);
    }
    if (owner)
        (*jni)->ReleaseStringUTFChars(jni, class_name, owner);
    /* The JDK, too, goes on if it cannot read the logging configuration. */
    takt_java_threw(jni);
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktRegistries, asInitialiser, as_initialiser),
};

void takt_registries_load(takt_setup *setup) {
    takt_setup_hooks(setup, ROWS, TAKT_COUNT(ROWS));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
