/* The volatile fields of the application's classes that have been loaded, so that another class's
 * access to one is known for what it is. Both suit a takt_plan. Threads: any. */
#ifndef TAKT_AGENT_ORDER_VOLATILES_H
#define TAKT_AGENT_ORDER_VOLATILES_H

#include "base/buffer.h"

void takt_volatile_declare(void *context, takt_bytes owner, takt_bytes name);
bool takt_volatile_is_declared(void *context, takt_bytes owner, takt_bytes name);

#endif
