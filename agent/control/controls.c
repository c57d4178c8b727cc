#include "agent/control/controls.h"

#include "agent/control/none/none.h"
#include "agent/control/record/record.h"
#include "agent/control/serial/slots.h"

const takt_control_ops *takt_control_for(const takt_options *options) {
    if (options->mode == TAKT_MODE_PROFILE)
        return &takt_no_control;
    if (options->mode == TAKT_MODE_RECORD)
        return &takt_recording_control;
    return options->parallel ? &takt_parallel_replay_control : &takt_seeded_control;
}
