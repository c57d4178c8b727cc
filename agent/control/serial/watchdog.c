#include "agent/control/serial/watchdog.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

#include "agent/control/serial/baton.h"
#include "agent/control/serial/carriers.h"
#include "agent/control/serial/ending.h"
#include "agent/control/serial/hang.h"
#include "agent/control/serial/initialisers.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/stack.h"

#define LONGEST_NAP_NS (200 * TAKT_NS_PER_MS)
/* While a turn may be waiting for a class, unseen. */
#define WATCHFUL_NAP_NS (5 * TAKT_NS_PER_MS)
/* Somebody who has pressed Ctrl-C should not have to wait for `stall=`. */
#define SIGNAL_PATIENCE_NS TAKT_NS_PER_SECOND

enum {
    STACK_FRAMES = 32,
    /* However busy the machine, a stall is found within this many times `stall=`. */
    MOST_DELAY = 10,
    /* A search takes a turn for endless after this many times `stall=`. */
    ENDLESS_STALLS = 3,
};

/* How long the baton has stayed where it is. */
typedef struct hold {
    uint64_t progress;
    jlong cpu_ns;
    uint64_t real_ns;
    uint64_t charged_ns;
} hold;

static atomic_uint_fast64_t classes_loaded;

void takt_watchdog_class_loaded(const takt_rewritten_class *rewritten) {
    (void)rewritten;
    atomic_fetch_add_explicit(&classes_loaded, 1, memory_order_relaxed);
}

static void let_others_run(takt_serial *serial, uint64_t held_ns) {
    serial->running->wait = TAKT_WAIT_STALLED;
    serial->stalled++;
    takt_turn_go_outside(serial->scheduler, TAKT_ENDING_STALLED);
    takt_scheduler_waited(serial->scheduler, held_ns);
    takt_baton_pass(serial, NULL);
}

static void stall(takt_serial *serial, const char *stack, uint64_t held_ns) {
    takt_managed_thread *managed = serial->running;
    takt_buffer detail = {0};
    takt_managed_append_name(&detail, managed);
    takt_buffer_printf(&detail, " kept the others waiting, so they ran beside it");
    takt_note note = {.type = TAKT_NOTE_UNCONTROLLED,
                      .kind = "stall",
                      .detail = takt_buffer_text(&detail),
                      .turn = takt_scheduler_turns(serial->scheduler),
                      .stack = stack,
                      .lowers_control = true};
    takt_run_note(serial->run, &note);
    takt_say("in turn %" PRIu64 ", %s, at %.*s", note.turn, note.detail, (int)strcspn(stack, "\n"),
             stack);
    takt_buffer_free(&detail);
    let_others_run(serial, held_ns);
}

static bool are_others_due(takt_serial *serial, uint64_t held_ns) {
    /* A replay is in no hurry, unless its recording let the others run here. */
    if (serial->recorded)
        return takt_turn_is_overdue(serial->scheduler, true);
    return takt_scheduler_others_wait(serial->scheduler, held_ns);
}

static void inspect(takt_serial *serial, uint64_t held_ns) {
    takt_managed_thread *managed = serial->running;
    if (!managed) {
        if (serial->holder && serial->holder->delivering)
            takt_ending_by_stuck_delivery(serial);
        return;
    }
    if (managed->delivering || managed->wait != TAKT_WAIT_NONE || !are_others_due(serial, held_ns))
        return;
    takt_buffer stack = {0};
    takt_stack_append(&stack, managed->thread->object, "", STACK_FRAMES);
    /* A slow reader of the program's output holds everybody up, and changes nothing. */
    static const char writing[] = "java.io.FileOutputStream.write";
    if (strncmp(takt_buffer_text(&stack), writing, sizeof writing - 1) != 0)
        stall(serial, takt_buffer_text(&stack), held_ns);
    takt_buffer_free(&stack);
}

/* A holder that got no processor time at all is blocked, and is charged the whole nap. */
static uint64_t charge_for(uint64_t nap_ns, uint64_t cpu_ns) {
    if (cpu_ns == 0 || cpu_ns > nap_ns)
        return nap_ns;
    return cpu_ns > nap_ns / MOST_DELAY ? cpu_ns : nap_ns / MOST_DELAY;
}

/* Counted in naps, so that a process that was suspended is not taken for a stalled one. Returns
 * whether the holder has stood quite still since the last call. */
static bool measure(hold *held, const takt_serial *serial, uint64_t nap_ns) {
    hold before = *held;
    *held = (hold){.progress = serial->progress + atomic_load(&classes_loaded)};
    if (held->progress != before.progress)
        return false;
    if (serial->holder && serial->holder->thread)
        TAKT_JVMTI(GetThreadCpuTime, takt_managed_platform_thread(serial->holder), &held->cpu_ns);
    uint64_t cpu_ns = (uint64_t)(held->cpu_ns - before.cpu_ns);
    held->real_ns = before.real_ns + nap_ns;
    held->charged_ns = before.charged_ns + charge_for(nap_ns, cpu_ns);
    return cpu_ns == 0;
}

/* Ends a search's run that would not end, and the replay of such a run. */
static void end_if_endless(takt_serial *serial, const hold *held, uint64_t stalled_ns) {
    uint64_t stall_ns = serial->options->stall_ns;
    bool is_endless = false;
    if (serial->running && serial->recorded)
        is_endless =
            held->charged_ns >= stall_ns && takt_turn_is_last(serial->scheduler) &&
            takt_trace_reader_summary(takt_run_reader(serial->run))->end.reason == TAKT_END_HANG;
    else if (serial->hint)
        is_endless = (serial->running && held->charged_ns >= ENDLESS_STALLS * stall_ns) ||
                     stalled_ns >= (ENDLESS_STALLS - 1) * stall_ns;
    uint64_t bound_ns = serial->hint ? serial->hint->terms.bounds.real_ns : 0;
    bool is_past_bound =
        bound_ns && takt_real_time_ns() - takt_run_start_ns(serial->run) > bound_ns;
    serial->is_ended_by_watchdog = is_endless || is_past_bound;
    if (is_endless)
        takt_ending_by_endless_turn(serial);
    if (is_past_bound)
        takt_ending_by_bound(serial);
}

/* By takt's debugger, or at a breakpoint of a Java debugger's. */
static bool is_debugged(const takt_serial *serial) {
    jint state = 0;
    if (serial->holder && serial->holder->thread)
        TAKT_JVMTI(GetThreadState, serial->holder->thread->object, &state);
    return serial->is_held || state & JVMTI_THREAD_STATE_SUSPENDED;
}

static void nap(takt_serial *serial, uint64_t nap_ns) {
    /* That wakes whoever has been given the baton. */
    takt_serial_leave(serial);
    takt_acquire(&serial->lock);
    struct timespec until = takt_real_time_after(nap_ns);
    while (!serial->has_ended &&
           pthread_cond_timedwait(&serial->changed, &serial->lock.mutex, &until) == 0)
        continue;
}

/* Past a divergence, a replay may spin or wait for a socket. */
static const uint64_t LONGEST_INQUEST_NS = 2 * TAKT_NS_PER_SECOND;

static void JNICALL watch(jvmtiEnv *jvmti, JNIEnv *jni, void *argument) {
    (void)jvmti;
    takt_serial *serial = argument;
    uint64_t stall_ns = serial->options->stall_ns;
    uint64_t usual_nap_ns = stall_ns / 4 < LONGEST_NAP_NS ? stall_ns / 4 + 1 : LONGEST_NAP_NS;
    hold held = {0};
    uint64_t stalled_ns = 0, diverged_ns = 0;
    takt_acquire(&serial->lock);
    while (!serial->has_ended) {
        bool is_watchful = takt_initialisers_are_open(serial);
        uint64_t nap_ns = is_watchful ? WATCHFUL_NAP_NS : usual_nap_ns;
        nap(serial, nap_ns);
        if (serial->has_ended)
            break;
        serial->progress += is_debugged(serial);
        bool is_still = measure(&held, serial, nap_ns);
        stalled_ns = serial->stalled ? stalled_ns + nap_ns : 0;
        end_if_endless(serial, &held, stalled_ns);
        diverged_ns += serial->divergence.size ? nap_ns : 0;
        serial->is_ended_by_watchdog = diverged_ns > LONGEST_INQUEST_NS;
        if (serial->is_ended_by_watchdog)
            takt_ending_by_until(serial);
        if (held.charged_ns >= stall_ns ||
            (serial->is_signalled && held.real_ns >= SIGNAL_PATIENCE_NS))
            inspect(serial, held.real_ns);
        else if (is_still && takt_initialisers_are_open(serial))
            takt_initialisers_inspect(serial, jni);
    }
    if (takt_thread_current())
        takt_thread_current()->stays = false;
    takt_serial_excuse_helper(serial);
}

takt_error takt_watchdog_start(takt_serial *serial, JNIEnv *jni) {
    serial->helpers++;
    return takt_java_start_helper(jni, "takt-watchdog", watch, serial);
}
