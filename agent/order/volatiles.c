#include "agent/order/volatiles.h"

#include <pthread.h>

#include "base/numbering.h"
#include "base/random.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static takt_numbering declared;

static uint64_t key_of(takt_bytes owner, takt_bytes name) {
    return takt_hash_pair(takt_hash_text((const char *)owner.data, owner.size),
                          takt_hash_text((const char *)name.data, name.size));
}

void takt_volatile_declare(void *context, takt_bytes owner, takt_bytes name) {
    (void)context;
    pthread_mutex_lock(&lock);
    takt_numbering_add(&declared, key_of(owner, name));
    pthread_mutex_unlock(&lock);
}

bool takt_volatile_is_declared(void *context, takt_bytes owner, takt_bytes name) {
    (void)context;
    pthread_mutex_lock(&lock);
    bool is_declared = takt_numbering_find(&declared, key_of(owner, name)) != 0;
    pthread_mutex_unlock(&lock);
    return is_declared;
}
