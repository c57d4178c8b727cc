/* A user's native code that the agent calls, and that faults inside the C library. */
#include <stdlib.h>

#include "takt_sampler.h"

uint64_t takt_sampler_sample(const takt_sample *sample) {
    const char *volatile nowhere = NULL;
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): that is the fault.
    return strtoull(nowhere, NULL, 10) + sample->bytecodes;
}
