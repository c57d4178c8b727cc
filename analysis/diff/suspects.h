/* Which methods most likely made a run, or one class of actor, more expensive.
 *
 * A library's cost is charged to the application method that called it, since that is the code
 * that changed, and pooled samples say more. Memory: the result borrows from the new tree. */
#ifndef TAKT_ANALYSIS_DIFF_SUSPECTS_H
#define TAKT_ANALYSIS_DIFF_SUSPECTS_H

#include "analysis/profile/profile.h"

enum {
    TAKT_MOST_SUSPECTS = 3
};

typedef struct takt_suspect {
    const takt_method *method;
    double growth;
    double noise; /* half the width of the growth's 95% interval; 0 if it was counted */
} takt_suspect;

typedef struct takt_suspects {
    takt_suspect items[TAKT_MOST_SUSPECTS]; /* likeliest first */
    size_t count;
} takt_suspects;

/* Each pair is old, then new. Costs are divided by `divisors`. `actor_class` is NULL for the whole
 * run. */
takt_error takt_find_suspects(const takt_profile *const profiles[2], const double divisors[2],
                              const char *actor_class, takt_suspects *out);

/* Half the width of the 95% interval of the difference between one method's two costs. */
double takt_growth_noise(const takt_profile *const profiles[2], const takt_cost costs[2],
                         const double divisors[2]);

#endif
