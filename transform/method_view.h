/* A method as the plan's callbacks see it; their questions are declared in rewrite.h. */
#ifndef TAKT_TRANSFORM_METHOD_VIEW_H
#define TAKT_TRANSFORM_METHOD_VIEW_H

#include "transform/job.h"

typedef struct takt_method_source {
    takt_job *job;
    const takt_code *code;
} takt_method_source;

takt_method_view takt_method_view_of(takt_method_source *source);

#endif
