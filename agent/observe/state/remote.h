/* Notes each message that crosses Artery, at both of its ends, so that `takt merge` can match them.
 * It adds nothing to what is sent. */
#ifndef TAKT_AGENT_OBSERVE_STATE_REMOTE_H
#define TAKT_AGENT_OBSERVE_STATE_REMOTE_H

#include "agent/core/part.h"

void takt_remote_load(takt_setup *setup);

#endif
