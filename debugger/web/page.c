#include "debugger/web/page.h"

#include <string.h>

#include "base/embed.h"

TAKT_EMBED(viewer_page, TAKT_VIEWER_PAGE)

void takt_page_write(takt_buffer *out, takt_bytes frames) {
    static const char MARK[] = "@FRAMES@";
    const char *page = (const char *)viewer_page().data;
    const char *mark = strstr(page, MARK);
    takt_buffer_append(out, page, (size_t)(mark - page));
    takt_buffer_append(out, frames.data, frames.size);
    takt_buffer_append_text(out, mark + strlen(MARK));
}
