/* The steps of the trace that is being replayed, with its names turned into this run's. */
#ifndef TAKT_AGENT_SERIAL_SCRIPT_H
#define TAKT_AGENT_SERIAL_SCRIPT_H

#include "agent/run/run.h"

typedef struct takt_script takt_script;

takt_error takt_script_new(const takt_run *run, takt_script **out);
void takt_script_free(takt_script *script);

/* Valid until the next call. NULL at the end, and after an error. */
const takt_step *takt_script_next(takt_script *script);

/* Why it ended early, or TAKT_OK. The script keeps it. */
takt_error takt_script_error(const takt_script *script);

#endif
