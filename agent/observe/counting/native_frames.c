#include "agent/observe/counting/native_frames.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>

#include "agent/core/part.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"
#include "agent/observe/counting/exact.h"
#include "base/lock.h"
#include "base/numbering.h"

/* What an address can be, besides a frame. */
enum {
    IN_AGENT = -1,
    IN_JAVA = -2
};

static _Thread_local const takt_upcall *innermost;

static int (*unwind)(void **addresses, int most);

static struct {
    takt_lock lock;
    takt_numbering addresses;
    takt_buffer frames; /* of takt_frame_id, by an address's number */
} known = {.lock = TAKT_LOCK(NATIVE_FRAMES)};

const takt_upcall *takt_native_frames_innermost(void) {
    return innermost;
}

static takt_frame_id name_address(const char *return_address) {
    Dl_info place, agent;
    /* The call itself may be a function's last instruction. */
    if (!dladdr(return_address - 1, &place))
        return IN_JAVA;
    if (dladdr(&known, &agent) && agent.dli_fbase == place.dli_fbase)
        return IN_AGENT;
    const char *slash = strrchr(place.dli_fname, '/');
    const char *module = slash ? slash + 1 : place.dli_fname;
    takt_buffer name = {0};
    if (place.dli_sname)
        takt_buffer_append_text(&name, place.dli_sname);
    else
        takt_buffer_printf(&name, "%s+0x%" PRIxPTR, module,
                           (uintptr_t)return_address - (uintptr_t)place.dli_fbase);
    takt_frame_id frame =
        takt_frames_add((takt_frame_description){.name = takt_buffer_text(&name), .file = module});
    takt_buffer_free(&name);
    return frame;
}

/* Returns the frame that is known for `address`, which `found` becomes if it is not 0. */
static takt_frame_id recall(const void *address, takt_frame_id found) {
    takt_acquire(&known.lock);
    uint32_t number = takt_numbering_add(&known.addresses, (uintptr_t)address);
    takt_frame_id *frame = number ? takt_array_at(&known.frames, number, sizeof *frame) : NULL;
    if (frame && found)
        *frame = found;
    takt_frame_id result = frame ? *frame : found;
    takt_release(&known.lock);
    return result;
}

size_t takt_native_frames_of(const takt_upcall *upcall, takt_frame_id frames[TAKT_UPCALL_FRAMES]) {
    size_t count = 0;
    for (int i = 0; i < upcall->count; i++) {
        /* dladdr takes the loader's lock, which a library's constructor holds as it calls Java. */
        takt_frame_id frame = recall(upcall->addresses[i], 0);
        if (!frame)
            frame = recall(upcall->addresses[i], name_address(upcall->addresses[i]));
        if (frame == IN_JAVA)
            break;
        if (frame > 0)
            frames[count++] = frame;
    }
    return count;
}

static void enter_exactly(JNIEnv *jni, const takt_upcall *upcall, takt_frame_id native) {
    takt_frame_id frames[TAKT_UPCALL_FRAMES];
    takt_exact_enter_native(jni, native, true);
    for (size_t i = takt_native_frames_of(upcall, frames); i-- > 0;)
        takt_exact_enter_native(jni, frames[i], false);
}

static void begin(JNIEnv *jni, takt_upcall *upcall) {
    static _Thread_local bool entering;
    upcall->outer = innermost;
    const takt_thread *thread = takt_thread_current();
    jlocation location;
    if (entering || !thread || thread->aside ||
        TAKT_JVMTI(GetFrameLocation, NULL, 0, &upcall->native, &location) != JVMTI_ERROR_NONE)
        return;
    takt_method_frame frame = takt_frames_of_method(NULL, jni, upcall->native);
    if (!frame.id || !frame.is_native)
        return;
    upcall->count = unwind ? unwind(upcall->addresses, TAKT_UPCALL_FRAMES) : 0;
    innermost = upcall;
    /* Counting calls Java, which would lose an exception that the caller has left pending. */
    if (takt_run_options(takt_run_current())->exact && !(*jni)->ExceptionCheck(jni)) {
        entering = true;
        enter_exactly(jni, upcall, frame.id);
        entering = false;
    }
}

static void end(const takt_upcall *upcall) {
    innermost = upcall->outer;
}

/* Linking to libunwind would put its _Unwind functions before those that C++ code expects. */
static void start_observing(void) {
    static takt_upcall_observer observer = {begin, end};
    void *library = dlopen("libunwind.so.8", RTLD_NOW | RTLD_LOCAL);
    *(void **)&unwind = library ? dlsym(library, "unw_backtrace") : NULL;
    if (!unwind)
        takt_say("libunwind.so.8 is not installed, so stacks show no C frames");
    takt_error error = takt_upcalls_observe(&observer);
    if (error)
        takt_say("%s, so stacks show no native frames", takt_error_text(error));
    takt_error_free(error);
}

static void *native_bound(const takt_native_binding *binding) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (binding->type && takt_run_is_active(takt_run_current()) &&
        takt_group_of_class(takt_jvm_jni(), binding->type) != TAKT_GROUP_BOOT)
        pthread_once(&once, start_observing);
    return NULL;
}

static bool load(takt_setup *setup) {
    return takt_setup_options(setup)->profile;
}

const takt_part takt_native_frames_part = {.load = load, .native_bound = native_bound};
