/* Callbacks: no stripe is held while the program's code runs, since that may wait for anything.
 *
 * Every virtual call in java.util.concurrent looks at its receiver. Unless the method is known to
 * be the JDK's own, the section ends before the call, and a new one begins after it. A collection
 * may hold a monitor meanwhile; whoever wants that monitor then waits for it as if parked.
 *
 * Threads: any. */
#ifndef TAKT_AGENT_HOOKS_JDK_CALLBACKS_H
#define TAKT_AGENT_HOOKS_JDK_CALLBACKS_H

#include "agent/core/part.h"

/* A row for calls, made in a section, that may reach the program's code. */
#define TAKT_CALLBACK(class_glob, call_glob, static_call)                                          \
    {                                                                                              \
        TAKT_HOOK_AROUND_CALL, class_glob,                                                         \
            .call = (call_glob),                                                                   \
            .code = "ldc_field_hash | invokestatic "                                               \
                    "java/lang/TaktCallback.begin(Ljava/lang/Object;I)I",                          \
            .exit_code = "invokestatic java/lang/TaktCallback.end(I)V", .is_static = (static_call) \
    }

void takt_callbacks_load(takt_setup *setup);

#endif
