/* `config=FILE`: a JSON object with a member for each option. */
#ifndef TAKT_BASE_OPTION_FILE_H
#define TAKT_BASE_OPTION_FILE_H

#include "base/options.h"

/* Sets each option of `options->config` that has not been given. Globs add to those given. */
takt_error takt_option_file_read(takt_options *options);

#endif
