/* For the fuzzers: whatever loads must also print, and its JSON must be JSON. */
#ifndef TAKT_TESTS_ANALYSIS_EVERY_FORMAT_H
#define TAKT_TESTS_ANALYSIS_EVERY_FORMAT_H

#include "analysis/profile/profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void takt_write_every_format(const takt_profile *profile);

#endif
