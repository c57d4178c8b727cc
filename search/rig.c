#include "search/rig.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

#include "base/glob.h"
#include "base/linux/signals.h"
#include "base/real_time.h"
#include "search/scratch.h"
#include "search/worker.h"

enum {
    MOST_DISTRUST = 3,
    POLL_MS = 1000,
    STREAMS = 3,
};

struct takt_rig {
    takt_workshop shop;
    takt_buffer agent;
    /* One more than there are jobs, so that a fresh trial displaces no warm JVM. */
    takt_worker workers[TAKT_MOST_JOBS + 1];
    size_t jobs;
    bool is_warm;
    unsigned distrust;
    takt_trial *queue;

    int signals;
    sigset_t mask_before;
    int signal;
};

static bool is_java(const char *program) {
    const char *slash = strrchr(program, '/');
    return strcmp(slash ? slash + 1 : program, "java") == 0;
}

/* A JVM refuses a second choice of collector. */
static bool may_choose_collector(char *const *command) {
    static const char *const VARIABLES[] = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS",
                                            "_JAVA_OPTIONS"};
    static const char *const CHOICES[] = {"*-XX:+Use*GC*", "@*", "*-XX:Flags=*",
                                          "*-XX:VMOptionsFile=*"};
    bool is_chosen = false;
    for (size_t i = 0; i < TAKT_COUNT(VARIABLES); i++) {
        const char *flags = getenv(VARIABLES[i]);
        is_chosen |= flags && takt_glob_matches_any(CHOICES, TAKT_COUNT(CHOICES), flags);
    }
    for (; *command; command++)
        is_chosen |= takt_glob_matches_any(CHOICES, TAKT_COUNT(CHOICES), *command);
    return is_chosen;
}

/* A schedule depends on none of these. Runs are short, and take one turn at a time. */
static void choose_jvm_flags(takt_workshop *shop) {
    const char *folder = takt_buffer_text(&shop->folder);
    takt_buffer_append_text(&shop->jvm_flags, "-XX:-UsePerfData");
    if (!strpbrk(folder, " \t\n'\"%"))
        takt_buffer_printf(&shop->jvm_flags, " -XX:ErrorFile=%s/hs_err_pid%%p.log", folder);
    if (!is_java(shop->command[0]))
        return;
    takt_buffer_append_text(&shop->jvm_flags, " -XX:TieredStopAtLevel=1");
    if (!may_choose_collector(shop->command))
        takt_buffer_append_text(&shop->jvm_flags, " -XX:+UseSerialGC");
}

static takt_error watch_signals(takt_rig *rig) {
    static const int WATCHED[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < TAKT_COUNT(WATCHED); i++)
        sigaddset(&set, WATCHED[i]);
    sigprocmask(SIG_BLOCK, &set, &rig->mask_before);
    rig->signals = takt_signal_source_new(&set);
    return rig->signals < 0 ? takt_error_system(errno, "cannot watch for signals") : TAKT_OK;
}

takt_error takt_rig_new(const takt_options *options, char *const *command, const regex_t *fail_on,
                        takt_rig **out) {
    takt_rig *rig = *out = calloc(1, sizeof *rig);
    if (!rig)
        return takt_error_no_memory();
    rig->jobs = 1;
    rig->is_warm = is_java(command[0]);
    rig->shop = (takt_workshop){.options = options, .command = command, .fail_on = fail_on};
    takt_error error = watch_signals(rig);
    if (!error)
        error = takt_find_agent(&rig->agent);
    if (!error)
        error = takt_scratch_make(&rig->shop.folder);
    rig->shop.agent = takt_buffer_text(&rig->agent);
    choose_jvm_flags(&rig->shop);
    return error;
}

static void take_signals(takt_rig *rig) {
    for (int number; (number = takt_signal_source_take(rig->signals));) {
        if (number != SIGCHLD)
            rig->signal = number;
    }
}

void takt_rig_free(takt_rig *rig) {
    if (!rig)
        return;
    for (size_t i = 0; i < TAKT_COUNT(rig->workers); i++)
        takt_worker_stop(&rig->workers[i]);
    takt_scratch_remove(&rig->shop.folder);
    take_signals(rig);
    close(rig->signals);
    sigprocmask(SIG_SETMASK, &rig->mask_before, NULL);
    takt_buffer_free(&rig->shop.jvm_flags);
    takt_buffer_free(&rig->agent);
    free(rig);
}

void takt_rig_set_jobs(takt_rig *rig, size_t jobs) {
    rig->jobs = jobs;
}

bool takt_rig_is_warm(const takt_rig *rig) {
    return rig->is_warm;
}

int takt_rig_signal(const takt_rig *rig) {
    return rig->signal;
}

int takt_rig_resume(takt_rig *rig) {
    int signal = rig->signal;
    rig->signal = 0;
    return signal;
}

static void requeue(takt_rig *rig, takt_trial *trial) {
    takt_trial_clear(trial);
    LL_PREPEND(rig->queue, trial);
}

static void stop_warm_jvms(takt_rig *rig) {
    for (takt_worker *worker = rig->workers; worker <= rig->workers + rig->jobs; worker++) {
        if (!worker->is_warm)
            continue;
        if (worker->trial)
            requeue(rig, worker->trial);
        takt_worker_stop(worker);
    }
}

void takt_rig_go_cold(takt_rig *rig) {
    rig->is_warm = false;
    stop_warm_jvms(rig);
}

bool takt_rig_has_jvm(const takt_rig *rig, int pid) {
    for (size_t i = 0; i <= rig->jobs; i++) {
        if (rig->workers[i].child.pid == pid)
            return true;
    }
    return false;
}

/* Replaces the warm JVMs, which may have been tainted. After a few times it goes cold. */
static void distrust(takt_rig *rig) {
    rig->is_warm &= ++rig->distrust < MOST_DISTRUST;
    stop_warm_jvms(rig);
}

void takt_rig_submit(takt_rig *rig, takt_trial *trial) {
    LL_APPEND(rig->queue, trial);
}

/* NULL if the trial must wait. A trial that is run `alone` waits for a JVM that is warm already
 * rather than start another. */
static takt_worker *worker_for(takt_rig *rig, const takt_trial *trial, bool alone) {
    takt_worker *vacant = NULL, *warm = NULL;
    size_t busy = 0, warm_count = 0;
    for (takt_worker *worker = rig->workers; worker <= rig->workers + rig->jobs; worker++) {
        if (trial->wanted_jvm && worker->child.pid == trial->wanted_jvm)
            return worker->trial ? NULL : worker;
        busy += worker->trial != NULL;
        warm_count += worker->is_warm;
        if (!worker->child.pid)
            vacant = worker;
        else if (!worker->trial && (!warm || worker->runs > warm->runs))
            warm = worker;
    }
    /* Two runs at once may want the same port or file. */
    if (busy >= rig->jobs || (alone && trial->is_fresh && busy))
        return NULL;
    if (trial->is_fresh)
        return vacant;
    return warm || warm_count >= (alone ? 1 : rig->jobs) ? warm : vacant;
}

/* Begins trials from the head of the queue: any number, or `only` that one. */
static takt_error dispatch(takt_rig *rig, takt_trial *only) {
    for (;;) {
        takt_trial *trial = rig->queue;
        while (trial && only && trial != only)
            trial = trial->next;
        if (!trial)
            return TAKT_OK;
        trial->is_fresh |= !rig->is_warm;
        takt_worker *worker = worker_for(rig, trial, only != NULL);
        if (!worker)
            return TAKT_OK;
        LL_DELETE(rig->queue, trial);
        takt_error error = takt_worker_begin(worker, &rig->shop, trial);
        if (error)
            return error;
    }
}

static void await_news(takt_rig *rig) {
    struct pollfd watched[1 + STREAMS * TAKT_COUNT(rig->workers)];
    nfds_t count = 0;
    for (const takt_worker *worker = rig->workers; worker <= rig->workers + rig->jobs; worker++) {
        const int streams[STREAMS] = {worker->child.output, worker->child.errors,
                                      worker->child.channel};
        for (size_t i = 0; i < STREAMS && worker->trial; i++)
            watched[count++] = (struct pollfd){.fd = streams[i], .events = POLLIN};
    }
    struct pollfd *signals = &watched[count];
    *signals = (struct pollfd){.fd = rig->signals, .events = POLLIN};
    bool has_news = poll(watched, count + 1, POLL_MS) <= 0;
    for (nfds_t i = 0; i <= count; i++)
        has_news |= (watched[i].revents & POLLIN) != 0;
    /* A process has closed a stream, which wakes poll for as long as that process lives. */
    if (!has_news)
        poll(signals, 1, 1);
    take_signals(rig);
}

static takt_error attend(takt_rig *rig, takt_worker *worker) {
    takt_trial *trial = worker->trial;
    takt_progress progress = TAKT_TRIAL_GOES_ON;
    takt_error error = takt_worker_attend(worker, &rig->shop, &progress);
    if (error || progress == TAKT_TRIAL_GOES_ON)
        return error;
    if (progress == TAKT_TRIAL_IS_VOID) {
        trial->is_fresh = true;
        requeue(rig, trial);
        distrust(rig);
        return TAKT_OK;
    }
    /* A JVM's first run also sets the libraries up. Leaving it out makes every run alike,
     * whichever JVM it falls to. */
    if (worker->runs == 1) {
        takt_trial_clear(trial);
        return takt_worker_begin(worker, &rig->shop, trial);
    }
    trial->is_done = true;
    return TAKT_OK;
}

static takt_error work(takt_rig *rig, const takt_trial *awaited, takt_trial *only) {
    takt_error error = dispatch(rig, only);
    while (!error && !awaited->is_done && !rig->signal) {
        await_news(rig);
        for (size_t i = 0; i <= rig->jobs && !error && !rig->signal; i++) {
            if (rig->workers[i].trial)
                error = attend(rig, &rig->workers[i]);
        }
        if (!error && !rig->signal)
            error = dispatch(rig, only);
    }
    if (error || rig->signal)
        takt_rig_withdraw(rig);
    return error;
}

takt_error takt_rig_await(takt_rig *rig, takt_trial *trial) {
    return rig->signal ? TAKT_OK : work(rig, trial, NULL);
}

takt_error takt_rig_run(takt_rig *rig, takt_trial *trial) {
    if (rig->signal)
        return TAKT_OK;
    LL_PREPEND(rig->queue, trial);
    return work(rig, trial, trial);
}

void takt_rig_withdraw(takt_rig *rig) {
    rig->queue = NULL;
    for (size_t i = 0; i <= rig->jobs; i++) {
        if (rig->workers[i].trial)
            takt_worker_stop(&rig->workers[i]);
    }
}
