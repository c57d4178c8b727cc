/* The flags that say what a command hides of all that it reads. */
#ifndef TAKT_CLI_MASKS_H
#define TAKT_CLI_MASKS_H

#include "cli/command.h"

#define TAKT_SHOW_TEXT_FLAG                                                                        \
    { "show-text", NULL, "show exceptions' messages and printed lines in spite of a mask" }

/* For a command that does not have the agent's option `mask`. */
#define TAKT_MASK_FLAGS                                                                            \
    {"mask", "GLOB", "hide these fields, exceptions' messages and printed lines; repeatable"},     \
        TAKT_SHOW_TEXT_FLAG

/* Applies those flags, and the masks of a config file, until takt_masking_end. */
takt_error takt_masks_apply(const takt_arguments *arguments);

#endif
