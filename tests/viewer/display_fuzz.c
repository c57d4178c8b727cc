/* Display hints come from traces, which are untrusted. */
#include "debugger/web/display.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    takt_buffer text = {0};
    takt_display display = {0};
    takt_buffer_append(&text, data, size);
    for (int round = 0; round < 2; round++)
        takt_error_free(takt_display_hint(&display, takt_buffer_text(&text)));
    takt_display_look(&display, "/user/table/chopstick0", "philosophers.Chopstick");
    takt_display_behaviour(&display, "heldBy", &(uint32_t){0});
    takt_display_free(&display);
    takt_buffer_free(&text);
    return 0;
}
