#include "agent/run/roles.h"

#include <stdlib.h>

#include "agent/counting/counter.h"

/* Keep the ids of initialisers and scratch owners apart from any creator's. */
enum {
    INITIALISER_CREATOR = 1,
    SCRATCH_CREATOR = 2
};

/* What to go back to when a role ends. */
typedef struct takt_role {
    struct takt_role *below;
    takt_owner *owner;
    takt_owner *acting;
    bool aside;
    uint32_t initialising;
    takt_counter_state counter;
    takt_owner initialiser;
} takt_role;

static void act_as(takt_thread *thread, takt_owner *owner) {
    if (thread->hash_state && owner != thread->acting) {
        thread->acting->hashes = *thread->hash_state;
        *thread->hash_state = owner->hashes;
    }
    thread->acting = owner;
}

/* Without memory for a role the thread carries on in the one that it has, and pairs still nest. */
static takt_role *push(takt_thread *thread) {
    takt_role *role = thread->spare;
    if (thread->lost_roles || (!role && !(role = calloc(1, sizeof *role)))) {
        thread->lost_roles++;
        return NULL;
    }
    thread->spare = role->below;
    role->below = thread->top;
    role->owner = thread->owner;
    role->acting = thread->acting;
    role->aside = thread->aside;
    role->initialising = thread->initialising;
    thread->top = role;
    return role;
}

static takt_role *top(const takt_thread *thread) {
    return thread->lost_roles ? NULL : thread->top;
}

void takt_roles_pop(takt_thread *thread) {
    takt_role *role = top(thread);
    if (!role) {
        thread->lost_roles -= thread->lost_roles > 0;
        return;
    }
    act_as(thread, role->acting);
    thread->owner = role->owner;
    thread->aside = role->aside;
    thread->initialising = role->initialising;
    thread->top = role->below;
    role->below = thread->spare;
    thread->spare = role;
}

void takt_roles_start(takt_thread *thread) {
    takt_owner_init(&thread->scratch, takt_hash_pair(SCRATCH_CREATOR, thread->own.id), 0);
    thread->owner = thread->acting = &thread->own;
    /* A virtual thread moves between carriers, and with them between generators. */
    thread->hash_state = thread->is_virtual ? NULL : takt_hash_state_of(thread->jni);
    if (thread->hash_state)
        *thread->hash_state = thread->own.hashes;
}

static void free_roles(takt_role *role) {
    while (role) {
        takt_role *below = role->below;
        free(role);
        role = below;
    }
}

void takt_roles_free(takt_thread *thread) {
    free_roles(thread->top);
    free_roles(thread->spare);
}

static takt_role *push_aside(takt_thread *thread) {
    takt_role *role = push(thread);
    if (role) {
        act_as(thread, &thread->scratch);
        thread->aside = true;
    }
    return role;
}

void takt_roles_push_aside(takt_thread *thread) {
    push_aside(thread);
}

void takt_roles_push_initialiser(takt_thread *thread, uint64_t class_hash) {
    takt_role *role = push(thread);
    if (!role)
        return;
    takt_owner_init(&role->initialiser, takt_hash_pair(INITIALISER_CREATOR, class_hash), 0);
    act_as(thread, &role->initialiser);
    thread->initialising++;
}

void takt_thread_enter(takt_thread *thread, takt_owner *owner) {
    takt_role *role = push(thread);
    if (!role)
        return;
    takt_counter_switch(thread, owner, &role->counter);
    act_as(thread, owner);
    thread->owner = owner;
    thread->aside = false;
}

static uint64_t claim(takt_owner *owner) {
    uint64_t cost = owner->unclaimed;
    owner->unclaimed = 0;
    return cost;
}

uint64_t takt_thread_leave(takt_thread *thread) {
    uint64_t cost = 0;
    if (top(thread)) {
        takt_counter_switch_back(thread, &thread->top->counter);
        cost = claim(thread->owner);
    }
    takt_roles_pop(thread);
    return cost;
}

uint64_t takt_thread_take_cost(takt_thread *thread) {
    takt_counter_settle(thread);
    return claim(thread->owner);
}

void takt_thread_hide(takt_thread *thread) {
    takt_role *role = thread ? push_aside(thread) : NULL;
    if (role)
        role->counter.field = takt_counter_pause(thread);
}

void takt_thread_unhide(takt_thread *thread) {
    if (!thread)
        return;
    if (top(thread))
        takt_counter_resume(thread, thread->top->counter.field);
    takt_roles_pop(thread);
}
