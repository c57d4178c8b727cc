/* Crews: the threads that do the work of a fork-join pool, or of an actor system's timers, in a
 * serial run. The real pool never sees the work. A job runs on its crew's first idle carrier, so
 * turns follow each other with no thread switch, and a new carrier starts only when all block. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_CREW_H
#define TAKT_AGENT_CONTROL_SERIAL_CREW_H

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "agent/control/serial/serial.h"
#include "agent/core/account.h"

/* One run of a mailbox, a task, or a timer. */
typedef struct takt_job {
    jobject work; /* a global reference */
    takt_party *party;
    bool is_mailbox;
    bool is_timer;
    bool is_kept;         /* a mailbox's, to be run again */
    takt_parcel *letter;  /* a dead letter's, in place of `work` */
    takt_account account; /* a mailbox uses its actor's */
    UT_hash_handle hh;    /* among a crew's timers */
} takt_job;

typedef struct takt_crew {
    jobject owner;   /* the ForkJoinPool or the scheduler that it stands in for */
    jobject carrier; /* its TaktCarrier */
    takt_job_pool *pool;
    takt_runner *carriers;
    takt_job *timers;     /* that have not fired, by id */
    takt_runner *resting; /* the scheduler's own timer thread */
    bool is_closed;
    struct takt_crew *next;
} takt_crew;

void takt_crews_load(takt_setup *setup);
void takt_crews_free(takt_serial *serial);

/* NULL when memory runs out. */
takt_crew *takt_crew_new(takt_serial *serial, JNIEnv *jni, jobject owner, jobject carrier,
                         uint32_t width, bool ordered);
/* NULL if `owner` has no crew, or has been shut down. */
takt_crew *takt_crew_find(const takt_serial *serial, JNIEnv *jni, jobject owner);
/* It takes no more work, and its carriers end once they have done what it has. */
void takt_crew_close(takt_serial *serial, JNIEnv *jni, takt_crew *crew);

takt_runner *takt_crew_idle_carrier(const takt_crew *crew);
/* For the conductor: starts a carrier, and gives it the baton and the order to start a job. */
void takt_crew_hire(takt_runner *conductor, takt_crew *crew);
/* The thread that takt_crew_hire asked for has started. */
void takt_crew_enlist(takt_serial *serial, JNIEnv *jni, takt_thread *thread);

/* A task or timer that the calling thread creates, noted as an effect of its turn. That may pause,
 * so look for the crew afterwards. NULL when memory runs out, which stops the scheduler. */
takt_job *takt_job_new(takt_serial *serial, takt_runner *creator, JNIEnv *jni, jobject work,
                       takt_step_kind kind);
takt_job *takt_mailbox_job_new(takt_serial *serial, JNIEnv *jni, jobject mailbox,
                               takt_party *actor);
takt_job *takt_dead_letter_job_new(takt_serial *serial, const takt_step *step, takt_parcel *letter);
void takt_crew_set_timer(takt_serial *serial, takt_crew *crew, takt_job *timer,
                         uint64_t deadline_ns, bool behind);
void takt_job_free(JNIEnv *jni, takt_job *job);
/* For takt_scheduler_settings. */
void takt_job_drop(void *serial, void *job);

#endif
