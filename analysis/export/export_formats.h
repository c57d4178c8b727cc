/* What the writers of the export formats share. */
#ifndef TAKT_ANALYSIS_EXPORT_EXPORT_FORMATS_H
#define TAKT_ANALYSIS_EXPORT_EXPORT_FORMATS_H

#include "analysis/export/export.h"
#include "analysis/graph/timing.h"

typedef struct takt_exporter {
    const takt_export_plan *plan;
    takt_output *output;
    takt_history *history;
    bool *is_chosen; /* by owner */
    takt_turn_walk walk;
    uint64_t turns; /* given so far */
    takt_error error;

    /* For Perfetto and SQLite only. */
    takt_graph graph;
    takt_timing clock;
    uint64_t *slack;
    bool *is_critical;
} takt_exporter;

/* The next turn that the plan asks for. False after the last, and once anything has failed. */
bool takt_exporter_next(takt_exporter *exporter, takt_turn *turn);
bool takt_exporter_wants(const takt_exporter *exporter, uint64_t turn, uint32_t owner);

uint32_t takt_exporter_owner(const takt_exporter *exporter, takt_id id);
const char *takt_exporter_name(const takt_exporter *exporter, takt_name name);

/* The message's class without its package, or else the kind of turn. */
void takt_exporter_label(const takt_exporter *exporter, const takt_turn *turn, takt_buffer *label);

/* Each reports a failure through `error` or the output. */
void takt_export_jsonl(takt_exporter *exporter);
void takt_export_perfetto(takt_exporter *exporter);
void takt_export_sqlite(takt_exporter *exporter);
void takt_export_mermaid(takt_exporter *exporter);

#endif
