/* A trace's turns, for other tools. */
#ifndef TAKT_ANALYSIS_EXPORT_H
#define TAKT_ANALYSIS_EXPORT_H

#include "analysis/output.h"
#include "ipc/trace_reader.h"

/* One JSON object a line, for each turn in order. Memory grows with the owners, not the turns. */
takt_error takt_export_jsonl(const takt_trace_reader *reader, takt_output *output);

#endif
