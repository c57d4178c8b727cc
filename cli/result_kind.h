/* Tells the files that takt's commands write from all others, by how they begin. */
#ifndef TAKT_CLI_RESULT_KIND_H
#define TAKT_CLI_RESULT_KIND_H

typedef enum takt_result_kind {
    TAKT_RESULT_NONE, /* no file, or an empty one */
    TAKT_RESULT_FOREIGN,
    TAKT_RESULT_TEXT,
    TAKT_RESULT_JSON,
    TAKT_RESULT_PAGE,
    TAKT_RESULT_PPROF,
    TAKT_RESULT_PERFETTO,
    TAKT_RESULT_SQLITE,
} takt_result_kind;

/* A file that cannot be read is foreign. */
takt_result_kind takt_result_kind_of(const char *path);

#endif
