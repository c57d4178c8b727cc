/* A port that only this machine can reach. */
#ifndef TAKT_DEBUGGER_LOOPBACK_H
#define TAKT_DEBUGGER_LOOPBACK_H

#include <stdint.h>

#include "base/error.h"

/* A `*port` of 0 becomes one that is free. The caller closes `*listener`. */
takt_error takt_loopback_listen(uint16_t *port, int *listener);

#endif
