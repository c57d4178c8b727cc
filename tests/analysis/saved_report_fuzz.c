#include "analysis/profile/saved_report.h"
#include "tests/analysis/every_format.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    takt_profile profile;
    takt_error error = takt_saved_report_parse(&profile, (takt_bytes){data, size}, "input");
    if (!error)
        takt_write_every_format(&profile);
    takt_error_free(error);
    takt_profile_free(&profile);
    return 0;
}
