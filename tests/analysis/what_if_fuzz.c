#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/why/what_if.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *changes = strndup((const char *)data, size);
    bool names_a_method = false;
    if (changes)
        takt_error_free(takt_what_if_check(changes, &names_a_method));
    free(changes);
    return 0;
}
