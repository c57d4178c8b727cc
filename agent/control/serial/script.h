/* The steps of the trace that is being replayed, with its names turned into this run's. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_SCRIPT_H
#define TAKT_AGENT_CONTROL_SERIAL_SCRIPT_H

#include "agent/core/run.h"

typedef struct takt_script takt_script;

takt_error takt_script_new(const takt_run *run, takt_script **out);
void takt_script_free(takt_script *script);

/* Valid until the next call. NULL at the end, and after an error. */
const takt_step *takt_script_next(takt_script *script);

/* This run's name for one that the trace has as an input; 0 if it has no such name. */
takt_name takt_script_name(takt_script *script, int64_t stored);

/* Any thread may ask, with no lock. NULL if the trace does not have it. */
const takt_input *takt_script_initialiser_input(const takt_script *script, takt_id initialiser,
                                                uint64_t index);

/* Why it ended early, or TAKT_OK. The script keeps it. */
takt_error takt_script_error(const takt_script *script);

#endif
