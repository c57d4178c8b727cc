/* Names a typed actor. Every one of them is an ActorAdapter, so its name comes from the class
 * that defined its first behaviour. Threads: any. */
#ifndef TAKT_AGENT_HOOKS_AKKA_BEHAVIOUR_H
#define TAKT_AGENT_HOOKS_AKKA_BEHAVIOUR_H

#include <jni.h>

#include "ipc/step.h"

/* Searches the objects that the arguments of its Props refer to, and runs none of their code.
 * 0 if they hold no behaviour. */
takt_name takt_behaviour_class(JNIEnv *jni, jobject arguments);

#endif
