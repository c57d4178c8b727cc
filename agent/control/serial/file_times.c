/* The times of files in a seeded run. It notes the virtual time of each write, and tells that in
 * place of the real one. Any other real time is moved onto the virtual clock, which keeps its age
 * but does not repeat, so it is named. Nothing on the disk changes. */
#include "agent/control/serial/file_times.h"

#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "agent/control/serial/slots.h"
#include "agent/control/serial/virtual_time.h"
#include "base/os.h"

typedef struct takt_last_write {
    struct takt_file_id id;
    int64_t real, told;
    UT_hash_handle hh;
} takt_last_write;

static int64_t real_time(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * (int64_t)TAKT_NS_PER_SECOND + now.tv_nsec;
}

void takt_file_times_begin(takt_serial *serial) {
    serial->real_start_ns = real_time(takt_file_clock());
}

void takt_file_times_free(takt_serial *serial) {
    takt_last_write *write = serial->writes;
    HASH_CLEAR(hh, serial->writes);
    while (write) {
        takt_last_write *next = write->hh.next;
        free(write);
        write = next;
    }
}

static takt_last_write *find_write(const takt_serial *serial, const takt_file_state *file) {
    takt_last_write *write;
    HASH_FIND(hh, serial->writes, &file->id, sizeof file->id, write);
    return write;
}

/* A write that finds no memory is named when its time is read. */
static void note_write(takt_serial *serial, const takt_file_state *file) {
    takt_last_write *write = find_write(serial, file);
    if (!write && (write = calloc(1, sizeof *write))) {
        write->id = file->id;
        HASH_ADD(hh, serial->writes, id, sizeof write->id, write);
        if (!write->hh.tbl) {
            free(write);
            return;
        }
    }
    if (write) {
        write->real = file->modified;
        write->told = (int64_t)takt_clock_epoch_ns(serial);
    }
}

/* `time` is one of the file's. */
static int64_t virtual_time_of(const takt_runner *runner, const takt_file_state *file,
                               int64_t time) {
    const takt_last_write *write = find_write(runner->serial, file);
    /* Older JDKs cut times to microseconds. */
    bool is_last_write = time <= file->modified && file->modified - time < 1000;
    bool is_of_this_run = time >= runner->serial->real_start_ns;
    if (write && write->real == file->modified && (is_last_write || is_of_this_run))
        return write->told;
    bool was_set = time > real_time(CLOCK_REALTIME) ||
                   (!is_of_this_run && file->changed >= runner->serial->real_start_ns &&
                    file->modified < runner->serial->real_start_ns);
    if (was_set || time <= (int64_t)TAKT_VIRTUAL_START_NS)
        return time;
    if (!runner->thread->is_setting_up)
        takt_run_uncontrolled(runner->serial->run, "file-time",
                              "the program reads the time of a file that it did not write in "
                              "this run");
    if (!is_of_this_run)
        return time - runner->serial->real_start_ns + (int64_t)TAKT_VIRTUAL_START_NS;
    /* So that the next reading is the same. */
    if (is_last_write)
        note_write(runner->serial, file);
    return (int64_t)takt_clock_epoch_ns(runner->serial);
}

int64_t takt_serial_file_time(takt_thread *thread, const takt_file_state *file, int64_t real,
                              int64_t unit_ns) {
    takt_runner *runner = takt_runner_enter(thread);
    if (!runner)
        return real;
    /* A coarser time is always that of the last write. */
    int64_t time = unit_ns == 1 ? real : file->modified;
    int64_t told = virtual_time_of(runner, file, time);
    takt_serial_leave(runner->serial);
    return told == time ? real : told / unit_ns;
}

void takt_serial_file_written(takt_thread *thread, const takt_file_state *file) {
    takt_runner *runner = takt_runner_enter(thread);
    if (!runner)
        return;
    note_write(runner->serial, file);
    takt_serial_leave(runner->serial);
}
