/* Where threads share state: the places at which a turn may become visible to others, and those
 * at which it may be polling for something that they must do. */
#ifndef TAKT_AGENT_HOOKS_JDK_SHARING_H
#define TAKT_AGENT_HOOKS_JDK_SHARING_H

#include "agent/core/part.h"

#define TAKT_CALL_FLUSH "invokestatic java/lang/TaktSerial.flushOutbox()V"
#define TAKT_CALL_POLL "invokestatic java/lang/TaktSerial.poll()V"

void takt_sharing_load(takt_setup *setup);

#endif
