/* How many of some intervals are open over time, as a mean for each of a fixed number of slots.
 * Adding an interval takes constant time, whatever its length.
 *
 * Threads: no lock. Memory: set `from` and `to`, and zero the rest. */
#ifndef TAKT_ANALYSIS_WHY_CURVE_H
#define TAKT_ANALYSIS_WHY_CURVE_H

#include <stdint.h>

enum {
    TAKT_CURVE_SLOTS = 2048
};

typedef struct takt_curve {
    uint64_t from, to;
    double levels[TAKT_CURVE_SLOTS + 1]; /* after _finish */
    double sums[TAKT_CURVE_SLOTS + 1];   /* then: of the levels before each slot */
} takt_curve;

void takt_curve_add(takt_curve *curve, uint64_t start, uint64_t end);
void takt_curve_finish(takt_curve *curve);

/* Call it after setting the levels oneself. */
void takt_curve_sum(takt_curve *curve);

/* The integral of the level from `start` to `end`. */
double takt_curve_area(const takt_curve *curve, uint64_t start, uint64_t end);
double takt_curve_peak(const takt_curve *curve);
/* The mean level, with none counted as more than `most`. */
double takt_curve_mean(const takt_curve *curve, double most);

#endif
