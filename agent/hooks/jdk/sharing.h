/* Where threads share state: the places at which a turn may become visible to others, and those
 * at which it may be polling for something that they must do. */
#ifndef TAKT_AGENT_HOOKS_JDK_SHARING_H
#define TAKT_AGENT_HOOKS_JDK_SHARING_H

#include "agent/core/part.h"

#define TAKT_CALL_EXPOSE "invokestatic java/lang/TaktSerial.expose()V"
#define TAKT_CALL_POLL "invokestatic java/lang/TaktSerial.poll()V"

void takt_sharing_load(takt_setup *setup);

#endif
