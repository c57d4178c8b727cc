#include <stdlib.h>

#include "tests/transform/broad_plan.h"
#include "tests/transform/rewrite_property.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static takt_hook_set *hooks;
    if (!hooks)
        hooks = broad_hooks_new();
    if (rewrite_twice((takt_bytes){data, size}, hooks) == REWRITE_BROKE_THE_CLASS)
        abort();
    return 0;
}
