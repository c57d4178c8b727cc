#include "agent/control/record/stripe.h"

#include <sched.h>
#include <stddef.h>

#include "base/os.h"
#include "base/real_time.h"

enum {
    SEATS = 1 << TAKT_SEAT_BITS,
    SEAT_FLAGS = TAKT_SEAT_HAS_LOCK | TAKT_SEAT_BY_ADDRESS,
    SHORTEST_SPIN_NS = 64,
    LONGEST_SPIN_NS = 32 * 1024,
    SPINS = 4,
    YIELDS = 16,
    NAP_NS = 200 * 1000,
    /* Counted, and not timed, so that a process that was suspended does not give up at once. */
    NAPS = 20000,
};

#define LOAD(word) __atomic_load_n(&(word), __ATOMIC_ACQUIRE)
#define STORE(word, value) __atomic_store_n(&(word), value, __ATOMIC_RELEASE)

takt_stripe_table takt_stripes;

/* The first stays empty: a mark with no seat is everybody else's. */
static takt_seat seats[SEATS];
static uint64_t last_seat;

/* The last era whose forerunners are known to be over, and a time by which they were. */
static uint64_t settled_era, settled_ns;

static bool exchange(uint64_t *word, uint64_t expected, uint64_t value) {
    return __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_SEQ_CST);
}

static void raise_to(uint64_t *word, uint64_t value) {
    for (uint64_t old = LOAD(*word); old < value && !exchange(word, old, value);)
        old = LOAD(*word);
}

takt_seat *takt_seat_take(void) {
    for (uint64_t number = 1; number < SEATS; number++) {
        if (!LOAD(seats[number].is_taken) && exchange(&seats[number].is_taken, false, true)) {
            raise_to(&last_seat, number);
            return &seats[number];
        }
    }
    return NULL;
}

void takt_seat_give_up(takt_seat *seat) {
    takt_seat_release(seat);
    STORE(seat->is_taken, false);
}

uint64_t takt_mark(const takt_seat *seat, uint64_t time_ns) {
    return time_ns << TAKT_SEAT_BITS | (uint64_t)(seat ? seat - seats : 0);
}

uint64_t takt_mark_time(uint64_t mark, uint64_t near_ns) {
    return near_ns + (uint64_t)((int64_t)(mark - takt_mark(NULL, near_ns)) >> TAKT_SEAT_BITS);
}

/* Spins, then yields, then sleeps. Returns false once patience has run out. */
static bool wait_a_little(unsigned attempt, uint64_t spin_ns) {
    if (attempt < SPINS) {
        for (uint64_t until = takt_real_time_ns() + spin_ns; takt_real_time_ns() < until;)
            continue;
    } else if (attempt < SPINS + YIELDS) {
        sched_yield();
    } else {
        nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    }
    return attempt < NAPS;
}

static bool await_departure(const takt_seat *seat, const takt_stripe *stripe) {
    for (unsigned attempt = 0; (LOAD(seat->stripe) & ~(uint64_t)SEAT_FLAGS) == (uintptr_t)stripe;
         attempt++) {
        if (!wait_a_little(attempt, SHORTEST_SPIN_NS))
            return false;
    }
    return true;
}

static void mark_written(takt_stripe *stripe, uint64_t mark) {
    stripe->touched = mark;
    STORE(stripe->written, mark);
}

/* Its users left no marks, so whoever comes next must follow all that has begun by now. */
static bool take_back(takt_stripe *stripe, uint64_t state) {
    takt_fence_all_threads();
    bool has_readers = state == TAKT_STRIPE_OPEN_TO_READERS;
    uint64_t owner = (state - (uintptr_t)seats) / sizeof(takt_seat);
    uint64_t last = has_readers ? LOAD(last_seat) : owner;
    for (uint64_t number = has_readers ? 1 : owner; number <= last; number++) {
        if (!await_departure(&seats[number], stripe))
            return false;
    }
    mark_written(stripe, takt_mark(NULL, takt_real_time_ns()));
    stripe->streak = 0;
    return true;
}

/* A thread that meets another again at once stays away for longer each time. Each change of hands
 * is a step, so two threads that fight over a stripe do better to take it by long turns. */
static _Thread_local struct { uint64_t spin_ns, ended_ns; } contention;

static uint64_t next_spin_ns(void) {
    uint64_t spin_ns = contention.spin_ns;
    if (takt_real_time_ns() - contention.ended_ns > 2 * spin_ns + 8 * SHORTEST_SPIN_NS)
        return contention.spin_ns = SHORTEST_SPIN_NS;
    return contention.spin_ns = spin_ns < LONGEST_SPIN_NS ? 2 * spin_ns : spin_ns;
}

takt_stripe *takt_stripe_lock(takt_stripe *stripe) {
    for (unsigned attempt = 0;;) {
        uint64_t state = LOAD(stripe->state);
        if (state == TAKT_STRIPE_MERGED) {
            stripe = &takt_stripes.stripes[TAKT_LOW_LEVEL_STRIPE];
        } else if (state != TAKT_STRIPE_LOCKED &&
                   exchange(&stripe->state, state, TAKT_STRIPE_LOCKED)) {
            if (attempt)
                contention.ended_ns = takt_real_time_ns();
            return state == TAKT_STRIPE_FREE || take_back(stripe, state) ? stripe : NULL;
        } else if (!wait_a_little(attempt, attempt ? contention.spin_ns : next_spin_ns())) {
            return NULL;
        } else {
            attempt++;
        }
    }
}

static takt_stripe *stripe_of(const takt_seat *seat) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Java writes it.
    return (takt_stripe *)(uintptr_t)(seat->stripe & ~(uint64_t)SEAT_FLAGS);
}

void takt_seat_hold(takt_seat *seat, takt_stripe *locked, uint64_t mark) {
    mark_written(locked, mark);
    if (seat)
        STORE(seat->stripe, (uintptr_t)locked | TAKT_SEAT_HAS_LOCK);
    else
        STORE(locked->state, TAKT_STRIPE_FREE);
}

takt_stripe *takt_seat_release(takt_seat *seat) {
    takt_stripe *stripe = stripe_of(seat);
    bool has_lock = seat->stripe & TAKT_SEAT_HAS_LOCK;
    STORE(seat->stripe, 0);
    if (has_lock)
        STORE(stripe->state, TAKT_STRIPE_FREE);
    return stripe;
}

void takt_seat_mark_stripe(const takt_seat *seat, uint64_t mark) {
    if (seat->stripe & TAKT_SEAT_HAS_LOCK)
        mark_written(stripe_of(seat), mark);
}

bool takt_stripe_merge(takt_stripe *stripe) {
    takt_stripe *low_level = &takt_stripes.stripes[TAKT_LOW_LEVEL_STRIPE];
    if (stripe == low_level || LOAD(stripe->state) == TAKT_STRIPE_MERGED)
        return true;
    takt_stripe *locked = takt_stripe_lock(stripe);
    if (!locked || (locked != low_level && !takt_stripe_lock(low_level)))
        return false;
    mark_written(low_level, takt_mark(NULL, takt_real_time_ns()));
    STORE(stripe->state, TAKT_STRIPE_MERGED);
    STORE(low_level->state, TAKT_STRIPE_FREE);
    return true;
}

void takt_stripes_begin_era(void) {
    __atomic_add_fetch(&takt_stripes.era, 1, __ATOMIC_SEQ_CST);
}

static bool await_earlier_eras(uint64_t era) {
    for (const takt_seat *seat = seats + 1; seat <= seats + LOAD(last_seat); seat++) {
        for (unsigned attempt = 0;
             LOAD(seat->stripe) & TAKT_SEAT_BY_ADDRESS && LOAD(seat->era) < era; attempt++) {
            if (!wait_a_little(attempt, SHORTEST_SPIN_NS))
                return false;
        }
    }
    raise_to(&settled_ns, takt_real_time_ns());
    raise_to(&settled_era, era);
    return true;
}

uint64_t takt_seat_enter_era(takt_seat *seat) {
    uint64_t era = LOAD(takt_stripes.era);
    bool is_settled = LOAD(settled_era) >= era || await_earlier_eras(era);
    STORE(seat->era, era);
    return is_settled ? LOAD(settled_ns) : 0;
}
