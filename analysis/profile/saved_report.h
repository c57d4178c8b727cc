/* Reads back what takt_report_json wrote, so that a baseline can be kept as text. */
#ifndef TAKT_ANALYSIS_PROFILE_SAVED_REPORT_H
#define TAKT_ANALYSIS_PROFILE_SAVED_REPORT_H

#include "analysis/profile/profile.h"

/* `path` is a trace, a folder of traces, or a saved report. As takt_profile_load otherwise. */
takt_error takt_profile_load_any(takt_profile *profile, const char *path);

/* `name` is for errors. */
takt_error takt_saved_report_parse(takt_profile *profile, takt_bytes json, const char *name);

#endif
