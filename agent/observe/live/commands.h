/* Answers the live channel's commands, one at a time, on a thread of its own in the JVM. */
#ifndef TAKT_AGENT_OBSERVE_LIVE_COMMANDS_H
#define TAKT_AGENT_OBSERVE_LIVE_COMMANDS_H

#include <jni.h>

#include "agent/observe/live/channel.h"

/* The thread ends when the channel closes. */
takt_error takt_commands_start(JNIEnv *jni, takt_channel *channel);

#endif
