/* Puts a file into the program at build time. The build must list the file in the source's
 * OBJECT_DEPENDS, since the compiler does not see it. */
#ifndef TAKT_BASE_EMBED_H
#define TAKT_BASE_EMBED_H

#include "base/buffer.h"

/* Defines `static takt_bytes NAME(void)`. */
#define TAKT_EMBED(name, path)                                                                     \
    __asm__(".pushsection .rodata\n"                                                               \
            "takt_" #name "_start: .incbin \"" path "\"\n"                                         \
            "takt_" #name "_end: .byte 0\n"                                                        \
            ".popsection");                                                                        \
    extern const uint8_t takt_##name##_start[] __attribute__((visibility("hidden")));              \
    extern const uint8_t takt_##name##_end[] __attribute__((visibility("hidden")));                \
    static takt_bytes name(void) {                                                                 \
        return (takt_bytes){takt_##name##_start,                                                   \
                            (uintptr_t)takt_##name##_end - (uintptr_t)takt_##name##_start};        \
    }

#endif
