#include "tests/faults/failing.h"

#include <errno.h>
#include <stddef.h>
#include <sys/types.h>

void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *old, size_t size) __asm__("__real_realloc");
ssize_t real_write(int file, const void *data, size_t size) __asm__("__real_write");

void *failing_malloc(size_t size) __asm__("__wrap_malloc");
void *failing_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *failing_realloc(void *old, size_t size) __asm__("__wrap_realloc");
ssize_t failing_write(int file, const void *data, size_t size) __asm__("__wrap_write");

static failing_call doomed;
static long successes_left = -1;
static bool has_failed;

void fail_after(failing_call call, long successes) {
    doomed = call;
    successes_left = successes;
    has_failed = false;
}

bool stop_failing(void) {
    successes_left = -1;
    return has_failed;
}

static bool fails(failing_call call) {
    if (call != doomed || successes_left < 0 || successes_left-- > 0)
        return false;
    errno = call == FAILING_WRITE ? EIO : ENOMEM;
    return has_failed = true;
}

void *failing_malloc(size_t size) {
    return fails(FAILING_ALLOCATION) ? NULL : real_malloc(size);
}

void *failing_calloc(size_t count, size_t size) {
    return fails(FAILING_ALLOCATION) ? NULL : real_calloc(count, size);
}

void *failing_realloc(void *old, size_t size) {
    return fails(FAILING_ALLOCATION) ? NULL : real_realloc(old, size);
}

ssize_t failing_write(int file, const void *data, size_t size) {
    return fails(FAILING_WRITE) ? -1 : real_write(file, data, size);
}
