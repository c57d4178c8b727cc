/* Prints the deepest stack that was sampled.
 *
 *     cc -shared -fPIC -I build/include -o deepest_stack.so examples/samplers/deepest_stack.c
 *     takt profile --sampler ./deepest_stack.so -- java -cp app.jar Main */
#include <pthread.h>
#include <stdio.h>

#include "takt_sampler.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t deepest;
static char place[512];

uint64_t takt_sampler_sample(const takt_sample *sample) {
    pthread_mutex_lock(&lock);
    if (sample->frame_count > deepest) {
        deepest = sample->frame_count;
        snprintf(place, sizeof place, "%s, in %s", sample->frames[0], sample->owner);
    }
    pthread_mutex_unlock(&lock);
    return 0;
}

void takt_sampler_end(void) {
    pthread_mutex_lock(&lock);
    fprintf(stderr, "deepest stack: %zu frames, at %s\n", deepest, place);
    pthread_mutex_unlock(&lock);
}
