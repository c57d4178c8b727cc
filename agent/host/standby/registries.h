/* The JDK's registries in a warm JVM: of JDBC drivers, loggers, MBeans, security providers and URL
 * handlers. A library puts itself there as it starts, and so must find them as in a fresh JVM. */
#ifndef TAKT_AGENT_HOST_STANDBY_REGISTRIES_H
#define TAKT_AGENT_HOST_STANDBY_REGISTRIES_H

#include "agent/core/part.h"

/* Adds the hooks that tell which of them are in use. TaktRegistries does the rest. */
void takt_registries_load(takt_setup *setup);

#endif
