/* The C frames between a native method and the Java method that it calls back.
 *
 * They cannot be unwound from a sample, since Java frames lie in the way, so they are captured at
 * each JNI call. That begins when the program first binds a native method of its own.
 * Threads: each has its own calls. */
#ifndef TAKT_AGENT_OBSERVE_COUNTING_NATIVE_FRAMES_H
#define TAKT_AGENT_OBSERVE_COUNTING_NATIVE_FRAMES_H

#include "agent/jvm/upcalls.h"
#include "agent/observe/counting/frames.h"

/* The current thread's innermost call from a counted native method, or NULL. */
const takt_upcall *takt_native_frames_innermost(void);

/* Names the C frames, innermost first, as `symbol` or `module+0xoffset`. Returns their number. */
size_t takt_native_frames_of(const takt_upcall *upcall, takt_frame_id frames[TAKT_UPCALL_FRAMES]);

#endif
