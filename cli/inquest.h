/* After the replay of a parallel trace has diverged: replays it once more, unseen and with the race
 * detector, and says which data race may be the cause. */
#ifndef TAKT_CLI_INQUEST_H
#define TAKT_CLI_INQUEST_H

#include "launch/launch.h"

/* Does nothing after any other run. `options` are as takt_launch left them. */
void takt_say_racing_cause(const char *agent, const takt_options *options, char *const *command,
                           const takt_launch_result *result);

#endif
