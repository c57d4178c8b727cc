/* Real I/O that can block. A runner gives up the baton for it, and what it reads is beyond
 * takt's control. A regular file is neither: it is taken to read the same again. */
#ifndef TAKT_AGENT_SERIAL_INPUT_H
#define TAKT_AGENT_SERIAL_INPUT_H

#include "agent/serial/serial.h"

void takt_input_load(takt_setup *setup);

/* The runner's I/O is over. */
void takt_input_end(takt_runner *runner);

#endif
