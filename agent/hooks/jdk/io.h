/* Real I/O that can block. Others may run meanwhile, and what it reads is beyond takt's control.
 * A regular file is neither: it is taken to read the same again. */
#ifndef TAKT_AGENT_HOOKS_JDK_IO_H
#define TAKT_AGENT_HOOKS_JDK_IO_H

#include "agent/core/part.h"

void takt_io_load(takt_setup *setup);

#endif
