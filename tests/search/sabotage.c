/* Preloaded, it makes the agent crash as a defect of its own would: once a run has begun, the C
 * library goes wrong for the agent alone, in the way that SABOTAGE names. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define NOWHERE ((void *)64)

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): glibc's own name.
void *__libc_calloc(size_t count, size_t size);

static const char *way = "";
static atomic_bool is_armed;

__attribute__((constructor)) static void choose(void) {
    /* SABOTAGE_IF names a variable that a process must have. */
    if (getenv("SABOTAGE") && (!getenv("SABOTAGE_IF") || getenv(getenv("SABOTAGE_IF"))))
        way = getenv("SABOTAGE");
}

static bool is_agents(const void *code) {
    Dl_info info;
    return dladdr(code, &info) && strstr(info.dli_fname, "libtakt");
}

static bool strikes(const char *wanted, const void *caller) {
    return is_armed && strcmp(way, wanted) == 0 && is_agents(caller);
}

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.

/* A run begins by starting a thread. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
                   void *argument) {
    is_armed |= is_agents((void *)body);
    __typeof__(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
    return real(thread, attributes, body, strikes("thread", (void *)body) ? NOWHERE : argument);
}

void *calloc(size_t count, size_t size) {
    const void *caller = __builtin_return_address(0);
    /* The C library aborts when it is given this to free. */
    if (strikes("abort", caller))
        return (char *)__libc_calloc(count + sizeof(void *), size) + sizeof(void *);
    return strikes("memory", caller) ? NOWHERE : __libc_calloc(count, size);
}

int pthread_mutex_unlock(pthread_mutex_t *mutex) {
    static __typeof__(pthread_mutex_unlock) *_Atomic real;
    if (!real)
        real = dlsym(RTLD_NEXT, "pthread_mutex_unlock");
    return real(strikes("libc", __builtin_return_address(0)) ? NOWHERE : mutex);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
