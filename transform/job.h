/* The state of one pass over one class, which its methods share. */
#ifndef TAKT_TRANSFORM_JOB_H
#define TAKT_TRANSFORM_JOB_H

#include "transform/meter.h"
#include "transform/selection.h"

typedef struct takt_job {
    const takt_plan *plan;
    /* The plan's, unless the pool had no room for it. */
    takt_counting counting;
    takt_class_file *file;
    /* Lasts as long as the class; `method_arena` only for one method. */
    takt_arena *arena;
    takt_arena method_arena;
    takt_rewrite_report *report;

    takt_selection selection;
    /* Room for the rows of the method at hand. */
    takt_method_rows method_rows;
    /* The globs that the plan's callbacks have asked about. */
    struct takt_asked_glob *asked;
    takt_counter counter;
    takt_assembler assembler;
    /* Of takt_skip, whose names lie in the report's arena. */
    takt_buffer skips;
} takt_job;

#endif
