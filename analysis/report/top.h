/* What `takt top` shows of one second. */
#ifndef TAKT_ANALYSIS_REPORT_TOP_H
#define TAKT_ANALYSIS_REPORT_TOP_H

#include "analysis/common/output.h"
#include "ipc/live.pb-c.h"

typedef struct takt_top_style {
    bool is_json;
    bool is_screen; /* the text replaces what the terminal shows */
    size_t width;   /* 0 for any */
} takt_top_style;

void takt_top_write(const Takt__Live__Top *top, const Takt__Live__Hello *program,
                    const takt_top_style *style, takt_buffer *text);

#endif
