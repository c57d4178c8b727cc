/* Carries out a PROMOTE or a DROP in a real mailbox. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_REARRANGE_H
#define TAKT_AGENT_CONTROL_SERIAL_REARRANGE_H

#include "agent/control/serial/serial.h"

/* For the scheduler thread, with a REARRANGE in `serial->order`. */
void takt_mailbox_rearrange(takt_managed_thread *scheduler_thread);

#endif
