/* What a user can do about each kind of thing that takt does not control. */
#ifndef TAKT_ANALYSIS_REPORT_ADVICE_H
#define TAKT_ANALYSIS_REPORT_ADVICE_H

/* One sentence, also for a kind that this version does not know. */
const char *takt_advice_for(const char *kind);

#endif
