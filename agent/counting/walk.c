#include "agent/counting/walk.h"

#include "agent/jvm/jvm.h"

/* One frame more than a stack keeps shows that it must be cut. */
enum {
    WANTED = TAKT_DEEPEST_STACK + 1,
    FETCHED = 1280
};

typedef struct room {
    jvmtiFrameInfo fetched[FETCHED];
    takt_frame_id kept[WANTED]; /* filled from the end */
} room;

takt_walk takt_walk_stack(takt_thread *thread, takt_frame_id leaf) {
    thread->frames.size = 0;
    room *space = takt_buffer_extend(&thread->frames, sizeof *space);
    if (!space)
        return (takt_walk){0};
    takt_frame_id *end = space->kept + WANTED;
    takt_frame_id *first = end;
    if (leaf)
        *--first = leaf;

    bool in_turn = thread->owner != &thread->own;
    bool done = false;
    for (jint depth = 0, count = 0; !done; depth += count) {
        if (TAKT_JVMTI(GetStackTrace, NULL, depth, FETCHED, space->fetched, &count) !=
            JVMTI_ERROR_NONE)
            break;
        for (jint i = 0; i < count && !done; i++) {
            takt_method_frame frame = takt_frames_of_method(thread->jni, space->fetched[i].method);
            if (frame.id && !frame.is_native)
                *--first = frame.id;
            done = first == space->kept || (in_turn && frame.is_root);
        }
        done |= count < FETCHED;
    }
    return (takt_walk){first, (size_t)(end - first)};
}
