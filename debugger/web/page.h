/* The viewer's page, which viewer/ builds and this program carries. Threads: any. */
#ifndef TAKT_DEBUGGER_WEB_PAGE_H
#define TAKT_DEBUGGER_WEB_PAGE_H

#include "base/buffer.h"

/* `frames` are those of an offline page, with commas between. With none it looks for its server. */
void takt_page_write(takt_buffer *out, takt_bytes frames);

#endif
