/* Tests each hypothesis about why a run is slow. docs/why.md gives the thresholds. */
#ifndef TAKT_ANALYSIS_WHY_HYPOTHESES_H
#define TAKT_ANALYSIS_WHY_HYPOTHESES_H

#include "analysis/why/finding.h"
#include "analysis/why/survey.h"

/* `findings` starts zeroed. They have no methods yet. */
takt_error takt_test_hypotheses(const takt_survey *survey, takt_findings *findings);

/* Its two halves, which add to `findings` and return false when memory runs out. */
bool takt_test_computing(const takt_survey *survey, takt_findings *findings);
bool takt_test_waiting(const takt_survey *survey, takt_findings *findings);

/* For those two. Each hypothesis may be added once. */
takt_finding *takt_findings_add(takt_findings *findings, takt_hypothesis hypothesis, uint32_t owner,
                                double share);

#endif
