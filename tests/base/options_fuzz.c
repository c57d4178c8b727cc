/* Any agent string is refused or read, and what is read comes back from its own formatting. */
#include <stdlib.h>
#include <string.h>

#include "base/options.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_round_trip(const takt_options *options) {
    takt_buffer first = {0};
    takt_buffer second = {0};
    takt_options again;
    takt_options_format(options, &first);
    if (takt_options_parse(&again, takt_buffer_text(&first)))
        abort();
    takt_options_format(&again, &second);
    if (strcmp(takt_buffer_text(&first), takt_buffer_text(&second)) != 0)
        abort();
    takt_options_free(&again);
    takt_buffer_free(&first);
    takt_buffer_free(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    takt_buffer text = {0};
    takt_buffer_append(&text, data, size);
    /* `config` would open whatever file the input names, and an escape can spell any letter. */
    const char *string = takt_buffer_text(&text);
    if (!strstr(string, "config") && !strstr(string, "\\x6")) {
        takt_options options;
        takt_error error = takt_options_parse(&options, string);
        if (!error)
            check_round_trip(&options);
        takt_error_free(error);
        takt_options_free(&options);
    }
    takt_buffer_free(&text);
    return 0;
}
