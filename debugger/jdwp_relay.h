/* Stands between a JVM and a Java debugger. JDWP asks nobody who they are, so the JVM listens on no
 * port: it connects to the relay, which lets in one debugger, of this user only.
 *
 * Threads: it has one of its own, since the session waits for the JVM while the two talk. */
#ifndef TAKT_DEBUGGER_JDWP_RELAY_H
#define TAKT_DEBUGGER_JDWP_RELAY_H

#include <stdint.h>

#include "base/error.h"

typedef struct takt_jdwp_relay takt_jdwp_relay;

/* Both ports are on the loopback address. If `*debugger_port` is 0, a free one is chosen. */
takt_error takt_jdwp_relay_new(uint16_t *debugger_port, uint16_t *jvm_port, takt_jdwp_relay **out);
void takt_jdwp_relay_free(takt_jdwp_relay *relay);

#endif
