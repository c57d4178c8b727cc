#include "agent/observe/flight/flight.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "agent/control/record/thread_log.h"
#include "agent/core/part.h"
#include "agent/jvm/jvm.h"
#include "base/background.h"
#include "base/lock.h"
#include "base/real_time.h"
#include "ipc/excerpt.h"
#include "ipc/trace_copy.h"

enum {
    /* A service that keeps failing must not fill the disk. */
    MOST_DUMPS = 16
};

#define TIME_BETWEEN_DUMPS_NS (5 * TAKT_NS_PER_SECOND)

static const takt_run_end GOES_ON = {TAKT_END_DUMP, TAKT_CONTROL_PARTIAL, TAKT_STATUS_UNKNOWN};

static struct {
    takt_run *run;
    takt_window *window;
    takt_excerpt kept; /* at `out`; the flusher's, until the run ends */
    bool has_given_up;
    pthread_t dumper;

    takt_lock lock; /* guards the rest, and the use of `window` by other threads */
    pthread_cond_t wanted;
    atomic_bool is_dump_wanted;
    bool is_flying;
} flight = {.lock = TAKT_LOCK(FLIGHT)};

static uint64_t now_ns(void) {
    return takt_real_time_ns() - takt_run_start_ns(flight.run);
}

static void keep_steps(void *window, const takt_step *steps, size_t count) {
    takt_window_add_steps(window, steps, count);
}

static void keep_owner(void *window, const takt_owner_description *owner) {
    takt_window_add_owner(window, owner);
}

static void keep_note(void *window, const takt_note *note) {
    takt_window_add_note(window, note);
    if (note->type != TAKT_NOTE_FAILURE ||
        (strcmp(note->kind, "exception") != 0 && strcmp(note->kind, TAKT_NOTE_OF_BREACH) != 0))
        return;
    /* Without the lock, which a dump holds for long. A missed signal costs at most a second. */
    flight.is_dump_wanted = true;
    pthread_cond_signal(&flight.wanted);
}

static void keep_sample(void *window, takt_stack stack, uint64_t bytecodes, uint64_t samples,
                        uint64_t turn) {
    (void)turn;
    takt_buffer frames = {0};
    takt_trace_writer_unwind(takt_run_writer(flight.run), stack, &frames);
    takt_window_sample sample = {now_ns(), bytecodes, samples, frames.size / sizeof(takt_frame)};
    if (frames.size && !frames.failed)
        takt_window_add_sample(window, sample, (const takt_frame *)frames.data);
    takt_buffer_free(&frames);
}

static takt_excerpt new_excerpt(void) {
    return (takt_excerpt){.window = flight.window, .source = takt_run_writer(flight.run)};
}

/* Takes over `file`. `path` may be NULL. */
static takt_error dump_to(takt_trace_file *file, takt_buffer *path) {
    takt_excerpt excerpt = new_excerpt();
    takt_arena arena = {0};
    excerpt.end_ns = now_ns();
    excerpt.unfinished =
        takt_thread_logs_catch_up(excerpt.end_ns, &arena, &excerpt.unfinished_count);
    takt_error error = takt_excerpt_begin(&excerpt, file, excerpt.end_ns);
    if (!error)
        error = takt_trace_writer_finish(excerpt.writer, &GOES_ON);
    if (!error && path)
        takt_buffer_append_text(path, takt_trace_writer_path(excerpt.writer));
    takt_trace_writer_free(excerpt.writer);
    takt_arena_free(&arena);
    return error;
}

takt_error takt_flight_dump(int descriptor) {
    takt_trace_file *file = NULL;
    takt_acquire(&flight.lock);
    takt_error error = flight.is_flying
                           ? takt_trace_file_on(descriptor, "that is being dumped", &file)
                           : takt_error_new("the program keeps no window; start it with "
                                            "window=DURATION or window=SIZE");
    if (!error)
        error = dump_to(file, NULL);
    takt_release(&flight.lock);
    return error;
}

static void dump_for_failure(bool is_last) {
    takt_trace_file *file;
    takt_buffer path = {0};
    takt_error error = takt_trace_file_new(takt_run_options(flight.run)->dump, NULL, &file);
    if (!error) {
        takt_trace_file_keep_others(file);
        error = dump_to(file, &path);
    }
    if (error)
        takt_say("%s", takt_error_text(error));
    else
        takt_say("something failed, so the window is saved in %s%s", takt_buffer_text(&path),
                 is_last ? "; no more will be" : "");
    takt_error_free(error);
    takt_buffer_free(&path);
}

static void *dump_on_failures(void *unused) {
    uint64_t earliest_ns = 0;
    takt_acquire(&flight.lock);
    for (int dumps = 0; dumps < MOST_DUMPS;) {
        if (flight.is_dump_wanted && (now_ns() >= earliest_ns || !flight.is_flying)) {
            flight.is_dump_wanted = false;
            dump_for_failure(++dumps == MOST_DUMPS);
            earliest_ns = now_ns() + TIME_BETWEEN_DUMPS_NS;
        }
        if (!flight.is_flying)
            break;
        struct timespec until = takt_real_time_after(TAKT_NS_PER_SECOND);
        pthread_cond_timedwait(&flight.wanted, &flight.lock.mutex, &until);
    }
    takt_release(&flight.lock);
    return unused;
}

/* The first copy chooses its name as any trace does, and the later ones replace it. */
static takt_error open_out(takt_trace_file **file) {
    const char *taken = takt_trace_writer_path(flight.kept.writer);
    if (!taken)
        return takt_trace_file_new(takt_run_options(flight.run)->out, NULL, file);
    takt_buffer pattern = {0};
    takt_trace_file_escape(taken, &pattern);
    takt_error error = takt_trace_file_new(takt_buffer_text(&pattern), NULL, file);
    if (!error)
        takt_trace_file_renew(*file);
    takt_buffer_free(&pattern);
    return error;
}

/* Takes over `file`. The old copy stays in place until the new one is flushed. */
static takt_error renew_copy(takt_trace_file *file, uint64_t until_ns) {
    takt_excerpt fresh = new_excerpt();
    takt_error error = takt_excerpt_begin(&fresh, file, until_ns);
    if (error) {
        takt_trace_writer_free(fresh.writer);
        return error;
    }
    takt_trace_writer_free(flight.kept.writer);
    flight.kept = fresh;
    return TAKT_OK;
}

static void flush(takt_run *run) {
    (void)run;
    if (flight.has_given_up)
        return;
    takt_error error = TAKT_OK;
    if (!flight.kept.writer || !takt_excerpt_extend(&flight.kept, now_ns())) {
        takt_trace_file *file = NULL;
        error = open_out(&file);
        /* A pipe cannot take back what it has been given, so it gets only the last window. */
        flight.has_given_up = !error && takt_trace_file_is_device(file);
        if (flight.has_given_up)
            takt_trace_file_free(file);
        else if (!error)
            error = renew_copy(file, now_ns());
    }
    takt_trace_writer_flush(flight.kept.writer);
    if (error || takt_trace_writer_failed(flight.kept.writer)) {
        flight.has_given_up = true;
        takt_say("the window stays in memory until the run ends: %s",
                 error ? takt_error_text(error) : "its trace could not be written");
    }
    takt_error_free(error);
}

static takt_error check_writable(const char *path) {
    takt_trace_file *file = NULL;
    takt_error error = path ? takt_trace_file_new(path, NULL, &file) : TAKT_OK;
    takt_trace_file_free(file);
    return error;
}

static takt_error begin(takt_run *run, takt_thread *main_thread) {
    (void)main_thread;
    const takt_options *options = takt_run_options(run);
    takt_error error = check_writable(options->out);
    if (error || (error = check_writable(options->dump)))
        return error;
    /* Threads of the last suite are done with its window by now. */
    takt_window_free(flight.window);
    if (!(flight.window = takt_window_new(options->window, options->state)))
        return takt_error_no_memory();
    flight.run = run;
    flight.kept = (takt_excerpt){0};
    flight.has_given_up = false;
    flight.is_dump_wanted = false;
    flight.is_flying = true;
    takt_trace_writer_tap(takt_run_writer(run), &(takt_trace_tap){keep_steps, keep_owner, keep_note,
                                                                  keep_sample, flight.window});
    int failure = options->dump
                      ? takt_background_start(&flight.dumper, "takt-dumper", dump_on_failures, NULL)
                      : 0;
    return failure ? takt_error_system(failure, "cannot start the thread that saves the window")
                   : TAKT_OK;
}

static void end(takt_run *run, JNIEnv *jni, takt_conclusion *conclusion) {
    (void)jni;
    takt_acquire(&flight.lock);
    flight.is_flying = false;
    pthread_cond_signal(&flight.wanted);
    takt_release(&flight.lock);
    if (takt_run_options(run)->dump)
        pthread_join(flight.dumper, NULL);

    takt_trace_file *file;
    takt_error error = open_out(&file);
    if (!error)
        error = renew_copy(file, now_ns());
    takt_run_end_with(run, flight.kept.writer);
    if (error) {
        conclusion->outcome = TAKT_OUTCOME_FAILED;
        takt_buffer_append_text(&conclusion->sentence, takt_error_text(error));
    }
    takt_error_free(error);
}

static bool load(takt_setup *setup) {
    takt_real_time_condition_init(&flight.wanted);
    return takt_options_have_window(takt_setup_options(setup));
}

const takt_part takt_flight_part = {
    .load = load, .run_begin = begin, .run_flush = flush, .run_end = end};
