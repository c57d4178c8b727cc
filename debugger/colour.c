#include "debugger/colour.h"

#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"

const char *const TAKT_COLOURS[] = {"red",  "green",  "blue",   "yellow", "magenta",
                                    "cyan", "orange", "purple", "pink",   "white",
                                    "grey", "gray",   NULL};

takt_error takt_colour_parse(const char *text, uint32_t *rgb) {
    static const uint32_t VALUES[] = {0xf5515a, 0x3ecf84, 0x4d94ff, 0xf5d90a, 0xe93d82, 0x05c2d6,
                                      0xf7822b, 0xa569e0, 0xff9ecb, 0xffffff, 0x8b8d98, 0x8b8d98};
    for (size_t i = 0; TAKT_COLOURS[i]; i++) {
        *rgb = VALUES[i];
        if (strcasecmp(TAKT_COLOURS[i], text) == 0)
            return TAKT_OK;
    }
    size_t digits = *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 3 && digits != 6) || text[1 + digits])
        return takt_error_new("'%s' is neither a colour nor #rrggbb; did you mean '%s'?", text,
                              takt_suggest(text, TAKT_COLOURS));
    uint32_t value = (uint32_t)strtoul(text + 1, NULL, 16);
    *rgb =
        digits == 6 ? value : ((value & 0xf00) << 8 | (value & 0xf0) << 4 | (value & 0xf)) * 0x11;
    return TAKT_OK;
}
