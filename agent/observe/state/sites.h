/* The line of the application that a thread is running. Threads: any that the JVM knows. */
#ifndef TAKT_AGENT_OBSERVE_STATE_SITES_H
#define TAKT_AGENT_OBSERVE_STATE_SITES_H

#include <jvmti.h>

#include "base/buffer.h"

/* `pkg.Class.method(File.scala:12)` in UTF-8, which is never freed; or NULL if only libraries are
 * near the top of the stack. The first `skipped` frames do not count. */
const char *takt_site_of_caller(int skipped);

/* The same among frames that were taken earlier. */
const char *takt_site_among(const jvmtiFrameInfo *frames, jint count);

/* Appends the caller's site, if any. If that is in some jar, it adds " under " and the nearest
 * whose package begins as that of `main_class` does. */
void takt_site_append_with_own_caller(takt_buffer *text, const char *main_class);

#endif
