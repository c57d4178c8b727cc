#include "search/worker_pool.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

#include "base/glob.h"
#include "base/os.h"
#include "base/real_time.h"
#include "search/scratch.h"
#include "search/worker.h"

enum {
    MOST_DISTRUST = 3,
    POLL_MS = 1000,
    STREAMS = 3,
};

struct takt_worker_pool {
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

static takt_error watch_signals(takt_worker_pool *pool) {
    static const int WATCHED[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < TAKT_COUNT(WATCHED); i++)
        sigaddset(&set, WATCHED[i]);
    sigprocmask(SIG_BLOCK, &set, &pool->mask_before);
    pool->signals = takt_signal_source_new(&set);
    return pool->signals < 0 ? takt_error_system(errno, "cannot watch for signals") : TAKT_OK;
}

takt_error takt_worker_pool_new(const takt_options *options, char *const *command,
                                const regex_t *fail_on, takt_worker_pool **out) {
    takt_worker_pool *pool = *out = calloc(1, sizeof *pool);
    if (!pool)
        return takt_error_no_memory();
    pool->jobs = 1;
    pool->is_warm = is_java(command[0]);
    pool->shop = (takt_workshop){.options = options, .command = command, .fail_on = fail_on};
    takt_error error = watch_signals(pool);
    if (!error)
        error = takt_find_agent(&pool->agent);
    if (!error)
        error = takt_scratch_make(&pool->shop.folder);
    pool->shop.agent = takt_buffer_text(&pool->agent);
    choose_jvm_flags(&pool->shop);
    return error;
}

static void take_signals(takt_worker_pool *pool) {
    for (int number; (number = takt_signal_source_take(pool->signals));) {
        if (number != SIGCHLD)
            pool->signal = number;
    }
}

void takt_worker_pool_free(takt_worker_pool *pool) {
    if (!pool)
        return;
    for (size_t i = 0; i < TAKT_COUNT(pool->workers); i++)
        takt_worker_stop(&pool->workers[i]);
    takt_scratch_remove(&pool->shop.folder);
    take_signals(pool);
    close(pool->signals);
    sigprocmask(SIG_SETMASK, &pool->mask_before, NULL);
    takt_buffer_free(&pool->shop.jvm_flags);
    takt_buffer_free(&pool->agent);
    free(pool);
}

void takt_worker_pool_set_jobs(takt_worker_pool *pool, size_t jobs) {
    pool->jobs = jobs;
}

bool takt_worker_pool_is_warm(const takt_worker_pool *pool) {
    return pool->is_warm;
}

int takt_worker_pool_signal(const takt_worker_pool *pool) {
    return pool->signal;
}

int takt_worker_pool_resume(takt_worker_pool *pool) {
    int signal = pool->signal;
    pool->signal = 0;
    return signal;
}

static void requeue(takt_worker_pool *pool, takt_trial *trial) {
    takt_trial_clear(trial);
    LL_PREPEND(pool->queue, trial);
}

static void stop_warm_jvms(takt_worker_pool *pool) {
    for (takt_worker *worker = pool->workers; worker <= pool->workers + pool->jobs; worker++) {
        if (!worker->is_warm)
            continue;
        if (worker->trial)
            requeue(pool, worker->trial);
        takt_worker_stop(worker);
    }
}

void takt_worker_pool_go_cold(takt_worker_pool *pool) {
    pool->is_warm = false;
    stop_warm_jvms(pool);
}

bool takt_worker_pool_has_jvm(const takt_worker_pool *pool, int pid) {
    for (size_t i = 0; i <= pool->jobs; i++) {
        if (pool->workers[i].child.pid == pid)
            return true;
    }
    return false;
}

/* Replaces the warm JVMs, which may have been tainted. After a few times it goes cold. */
static void distrust(takt_worker_pool *pool) {
    pool->is_warm &= ++pool->distrust < MOST_DISTRUST;
    stop_warm_jvms(pool);
}

void takt_worker_pool_submit(takt_worker_pool *pool, takt_trial *trial) {
    LL_APPEND(pool->queue, trial);
}

/* NULL if the trial must wait. A trial that is run `alone` waits for a JVM that is warm already
 * rather than start another. */
static takt_worker *worker_for(takt_worker_pool *pool, const takt_trial *trial, bool alone) {
    takt_worker *vacant = NULL, *warm = NULL;
    size_t busy = 0, warm_count = 0;
    for (takt_worker *worker = pool->workers; worker <= pool->workers + pool->jobs; worker++) {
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
    if (busy >= pool->jobs || (alone && trial->is_fresh && busy))
        return NULL;
    if (trial->is_fresh)
        return vacant;
    return warm || warm_count >= (alone ? 1 : pool->jobs) ? warm : vacant;
}

/* Begins trials from the head of the queue: any number, or `only` that one. */
static takt_error dispatch(takt_worker_pool *pool, takt_trial *only) {
    for (;;) {
        takt_trial *trial = pool->queue;
        while (trial && only && trial != only)
            trial = trial->next;
        if (!trial)
            return TAKT_OK;
        trial->is_fresh |= !pool->is_warm;
        takt_worker *worker = worker_for(pool, trial, only != NULL);
        if (!worker)
            return TAKT_OK;
        LL_DELETE(pool->queue, trial);
        takt_error error = takt_worker_begin(worker, &pool->shop, trial);
        if (error)
            return error;
    }
}

static void await_news(takt_worker_pool *pool) {
    struct pollfd watched[1 + STREAMS * TAKT_COUNT(pool->workers)];
    nfds_t count = 0;
    for (const takt_worker *worker = pool->workers; worker <= pool->workers + pool->jobs;
         worker++) {
        const int streams[STREAMS] = {worker->child.output, worker->child.errors,
                                      worker->child.channel};
        for (size_t i = 0; i < STREAMS && worker->trial; i++)
            watched[count++] = (struct pollfd){.fd = streams[i], .events = POLLIN};
    }
    struct pollfd *signals = &watched[count];
    *signals = (struct pollfd){.fd = pool->signals, .events = POLLIN};
    bool has_news = poll(watched, count + 1, POLL_MS) <= 0;
    for (nfds_t i = 0; i <= count; i++)
        has_news |= (watched[i].revents & POLLIN) != 0;
    /* A process has closed a stream, which wakes poll for as long as that process lives. */
    if (!has_news)
        poll(signals, 1, 1);
    take_signals(pool);
}

static takt_error attend(takt_worker_pool *pool, takt_worker *worker) {
    takt_trial *trial = worker->trial;
    takt_progress progress = TAKT_TRIAL_GOES_ON;
    takt_error error = takt_worker_attend(worker, &pool->shop, &progress);
    if (error || progress == TAKT_TRIAL_GOES_ON)
        return error;
    if (progress == TAKT_TRIAL_IS_VOID) {
        trial->is_fresh = true;
        requeue(pool, trial);
        distrust(pool);
        return TAKT_OK;
    }
    /* A JVM's first run also sets the libraries up. Leaving it out makes every run alike,
     * whichever JVM it falls to. */
    if (worker->runs == 1) {
        takt_trial_clear(trial);
        return takt_worker_begin(worker, &pool->shop, trial);
    }
    trial->is_done = true;
    return TAKT_OK;
}

static takt_error work(takt_worker_pool *pool, const takt_trial *awaited, takt_trial *only) {
    takt_error error = dispatch(pool, only);
    while (!error && !awaited->is_done && !pool->signal) {
        await_news(pool);
        for (size_t i = 0; i <= pool->jobs && !error && !pool->signal; i++) {
            if (pool->workers[i].trial)
                error = attend(pool, &pool->workers[i]);
        }
        if (!error && !pool->signal)
            error = dispatch(pool, only);
    }
    if (error || pool->signal)
        takt_worker_pool_withdraw(pool);
    return error;
}

takt_error takt_worker_pool_await(takt_worker_pool *pool, takt_trial *trial) {
    return pool->signal ? TAKT_OK : work(pool, trial, NULL);
}

takt_error takt_worker_pool_run(takt_worker_pool *pool, takt_trial *trial) {
    if (pool->signal)
        return TAKT_OK;
    LL_PREPEND(pool->queue, trial);
    return work(pool, trial, trial);
}

void takt_worker_pool_withdraw(takt_worker_pool *pool) {
    pool->queue = NULL;
    for (size_t i = 0; i <= pool->jobs; i++) {
        if (pool->workers[i].trial)
            takt_worker_stop(&pool->workers[i]);
    }
}
