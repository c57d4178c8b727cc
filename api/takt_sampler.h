/* A sampler in C: a shared library, given as `sampler=LIB.so`, that takt calls at every sample.
 *
 * Threads: takt calls from whichever thread is sampled, so several calls may run at once.
 * Memory: a sample and its strings are valid until the call returns. */
#ifndef TAKT_SAMPLER_H
#define TAKT_SAMPLER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Later versions add members only at the end. Text is in Java's modified UTF-8. */
typedef struct takt_sample {
    const char *owner;         /* `actor:CLASS`, `task` or `thread:NAME` */
    uint64_t owner_id;         /* tells owners apart, and is the same in a replay */
    uint64_t bytecodes;        /* that this owner has run since its last sample */
    const char *const *frames; /* `pkg.Class.method`, innermost first */
    size_t frame_count;
} takt_sample;

/* Returns how many bytecodes the owner runs before its next sample, or 0 to leave that to takt. */
__attribute__((visibility("default"))) uint64_t takt_sampler_sample(const takt_sample *sample);

/* Optional. Called once, as the run ends. */
__attribute__((visibility("default"))) void takt_sampler_end(void);

#ifdef __cplusplus
}
#endif

#endif
