#include "cli/masks.h"

#include "base/option_file.h"
#include "ipc/masker.h"

takt_error takt_masks_apply(const takt_arguments *arguments) {
    takt_options more;
    takt_options_init(&more);
    /* The other commands give a config file's masks to their runs, whose traces then have them. */
    more.config = arguments->command->takes_either ? arguments->options.config : NULL;
    takt_error error = more.config ? takt_option_file_read(&more) : TAKT_OK;
    const char *glob;
    for (size_t i = 0; !error && (glob = takt_flag_at(arguments, "mask", i)); i++)
        error = takt_options_set(&more, "mask", glob);
    takt_masking_begin(takt_flag_value(arguments, "show-text") != NULL);
    if (!error && !(error = takt_masking_add(arguments->options.mask)))
        error = takt_masking_add(more.mask);
    takt_options_free(&more);
    return error;
}
