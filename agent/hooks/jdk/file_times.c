/* The times of files, which a program compares with its clock. A parallel run stores them.
 *
 * A seeded run notes the virtual time of each write, and tells that in place of the real one. Any
 * other real time is moved onto the virtual clock, which keeps its age but does not repeat, so it
 * is named. Nothing on the disk changes, and the JDK itself sees the real times. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "agent/control/order/order.h"
#include "agent/control/serial/serial.h"
#include "agent/control/serial/virtual_time.h"
#include "agent/hooks/jdk/sections.h"
#include "agent/jvm/caller.h"
#include "agent/jvm/java.h"

/* Times are nanoseconds since 1970. */
typedef struct file_state {
    struct file_id {
        int64_t device, inode;
    } id;
    int64_t modified, changed;
} file_state;

typedef struct last_write {
    struct file_id id;
    int64_t real, told;
    UT_hash_handle hh;
} last_write;

/* Guarded by the serial run's lock. */
static last_write *writes;
static int64_t real_start;

static int64_t ns_of(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * TAKT_NS_PER_SECOND + (uint64_t)time.tv_nsec);
}

static int64_t real_time(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return ns_of(now);
}

static file_state state_of(const struct stat *file) {
    return (file_state){
        {(int64_t)file->st_dev, (int64_t)file->st_ino}, ns_of(file->st_mtim), ns_of(file->st_ctim)};
}

static last_write *find_write(const file_state *file) {
    last_write *write;
    HASH_FIND(hh, writes, &file->id, sizeof file->id, write);
    return write;
}

/* A write that finds no memory is named when its time is read. */
static void note_write(const takt_serial *serial, const file_state *file) {
    last_write *write = find_write(file);
    if (!write && (write = calloc(1, sizeof *write))) {
        write->id = file->id;
        HASH_ADD(hh, writes, id, sizeof write->id, write);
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
static int64_t virtual_time_of(const takt_runner *runner, const file_state *file, int64_t time) {
    const last_write *write = find_write(file);
    /* Older JDKs cut times to microseconds. */
    bool is_last_write = time <= file->modified && file->modified - time < 1000;
    bool is_of_this_run = time >= real_start;
    if (write && write->real == file->modified && (is_last_write || is_of_this_run))
        return write->told;
    bool was_set = time > real_time(CLOCK_REALTIME) ||
                   (!is_of_this_run && file->changed >= real_start && file->modified < real_start);
    if (was_set || time <= (int64_t)TAKT_VIRTUAL_START_NS)
        return time;
    if (!runner->thread->is_setting_up)
        takt_run_uncontrolled(runner->serial->run, "file-time",
                              "the program reads the time of a file that it did not write in "
                              "this run");
    if (!is_of_this_run)
        return time - real_start + (int64_t)TAKT_VIRTUAL_START_NS;
    /* So that the next reading is the same. */
    if (is_last_write)
        note_write(runner->serial, file);
    return (int64_t)takt_clock_epoch_ns(runner->serial);
}

static bool is_the_programs_reading(JNIEnv *jni) {
    static const char *const GO_BETWEENS[] = {"java.io.File", "java.nio.file.Files",
                                              "sun.nio.fs.*Attribute*", "sun.nio.fs.*Provider"};
    const takt_thread *thread = takt_thread_current();
    return thread && thread->scheduler && !thread->aside &&
           takt_caller_find(jni, GO_BETWEENS, TAKT_COUNT(GO_BETWEENS)).group != TAKT_GROUP_BOOT;
}

static int64_t from_a_seed(const file_state *file, int64_t real) {
    takt_runner *runner = takt_runner_enter();
    if (!runner)
        return real;
    int64_t told = virtual_time_of(runner, file, real);
    takt_serial_leave(runner->serial);
    return told;
}

static jlong JNICALL tell(JNIEnv *jni, jclass bridge, jlong real, jlong device, jlong inode,
                          jlong modified, jlong changed) {
    (void)bridge;
    if (!is_the_programs_reading(jni))
        return real;
    return takt_order ? takt_order_input(TAKT_INPUT_FILE_TIME, real)
                      : from_a_seed(&(file_state){{device, inode}, modified, changed}, real);
}

static jlong JNICALL last_modified(JNIEnv *jni, jclass bridge, jlong real_ms, jstring path) {
    (void)bridge;
    if (!is_the_programs_reading(jni))
        return real_ms;
    if (takt_order)
        return takt_order_input(TAKT_INPUT_FILE_TIME, real_ms);
    const char *text = (*jni)->GetStringUTFChars(jni, path, NULL);
    if (!text)
        return real_ms;
    /* Without the file's identity, only its time is left to go by. */
    file_state file = {.modified = (int64_t)((uint64_t)real_ms * TAKT_NS_PER_MS)};
    struct stat found;
    if (real_ms && stat(text, &found) == 0)
        file = state_of(&found);
    (*jni)->ReleaseStringUTFChars(jni, path, text);
    int64_t told = from_a_seed(&file, file.modified);
    return told == file.modified ? real_ms : told / (jlong)TAKT_NS_PER_MS;
}

/* Opening a file is a write if it leaves an empty one to be written. */
static void after_change(int descriptor, bool has_only_opened) {
    struct stat file;
    if (descriptor <= STDERR_FILENO || !takt_runner_current() || fstat(descriptor, &file) != 0 ||
        !S_ISREG(file.st_mode))
        return;
    if (has_only_opened && (file.st_size || (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY))
        return;
    takt_runner *runner = takt_runner_enter();
    if (!runner)
        return;
    file_state state = state_of(&file);
    note_write(runner->serial, &state);
    takt_serial_leave(runner->serial);
}

static int number_of(JNIEnv *jni, jobject descriptor) {
    return descriptor && takt_runner_current()
               ? (*jni)->GetIntField(jni, descriptor, takt_java.descriptor_number)
               : -1;
}

static void JNICALL opened_number(JNIEnv *jni, jclass bridge, jint descriptor) {
    (void)jni, (void)bridge;
    after_change(descriptor, true);
}

static void JNICALL opened(JNIEnv *jni, jclass bridge, jobject descriptor) {
    (void)bridge;
    after_change(number_of(jni, descriptor), true);
}

static void JNICALL wrote(JNIEnv *jni, jclass bridge, jobject descriptor) {
    (void)bridge;
    after_change(number_of(jni, descriptor), false);
}

#define DESCRIPTOR "Ljava/io/FileDescriptor;"

static const JNINativeMethod NATIVES[] = {
    TAKT_NATIVE("tell", "(JJJJJ)J", tell),
    TAKT_NATIVE("lastModified", "(JLjava/lang/String;)J", last_modified),
    TAKT_NATIVE("opened", "(I)V", opened_number),
    TAKT_NATIVE("opened", "(" DESCRIPTOR ")V", opened),
    TAKT_NATIVE("wrote", "(" DESCRIPTOR ")V", wrote),
};

#define HELPER(member) "invokestatic java/lang/TaktFileTimes." member
#define TIME "Ljava/nio/file/attribute/FileTime;"
#define ATTRIBUTES "sun/nio/fs/UnixFileAttributes"
#define STAT(field) "aload_0 | getfield this.st_" #field ":J | "

static const takt_hook READING_ROWS[] = {
    {TAKT_HOOK_RETURN, "java/io/File", "lastModified()J",
     .code = "aload_0 | getfield this.path:Ljava/lang/String; | " HELPER(
         "lastModified(JLjava/lang/String;)J")},
    {TAKT_HOOK_RETURN, ATTRIBUTES, "*ime()" TIME,
     .code = STAT(dev) STAT(ino) STAT(mtime_sec) STAT(mtime_nsec) STAT(ctime_sec) STAT(ctime_nsec)
         HELPER("told(" TIME "JJJJJJ)" TIME)},
    /* One time may stand in for another, and one that is not being set is read and put back. */
    TAKT_ASIDE(ATTRIBUTES, "*ime()" TIME),
    TAKT_ASIDE("sun/nio/fs/*", "setTimes(" TIME "*"),
};

#define ON_STREAM(class_name, member_glob, function)                                               \
    {                                                                                              \
        TAKT_HOOK_RETURN, "java/io/" class_name, member_glob,                                      \
            .code = "aload_0 | getfield this.fd:" DESCRIPTOR " | " HELPER(function)                \
    }
#define ON_CHANNEL(member_glob)                                                                    \
    {                                                                                              \
        TAKT_HOOK_RETURN, "sun/nio/ch/*FileDispatcherImpl", member_glob "(" DESCRIPTOR "*",        \
            .code = "aload_1 | " HELPER("wrote(" DESCRIPTOR ")V")                                  \
    }

/* A write that passes these by only leaves its file's time named. */
static const takt_hook WRITING_ROWS[] = {
    ON_STREAM("FileOutputStream", "open(*", "opened(" DESCRIPTOR ")V"),
    ON_STREAM("FileOutputStream", "write(*", "wrote(" DESCRIPTOR ")V"),
    ON_STREAM("RandomAccessFile", "open(*", "opened(" DESCRIPTOR ")V"),
    ON_STREAM("RandomAccessFile", "write(*", "wrote(" DESCRIPTOR ")V"),
    ON_STREAM("RandomAccessFile", "write*s(Ljava/lang/String;)V", "wrote(" DESCRIPTOR ")V"),
    {TAKT_HOOK_RETURN, "sun/nio/fs/UnixNativeDispatcher", "open*II)I",
     .code = "dup | " HELPER("opened(I)V")},
    ON_CHANNEL("*write*"),
    ON_CHANNEL("truncate"),
};

static bool load(takt_setup *setup) {
    const takt_options *options = takt_setup_options(setup);
    if (options->mode == TAKT_MODE_PROFILE || takt_options_have_window(options) ||
        !takt_features_have(options->features, TAKT_FEATURE_EVERY_ROAD))
        return false;
    takt_setup_hooks(setup, READING_ROWS, TAKT_COUNT(READING_ROWS));
    if (!options->parallel)
        takt_setup_hooks(setup, WRITING_ROWS, TAKT_COUNT(WRITING_ROWS));
    takt_setup_natives(setup, "java/lang/TaktFileTimes", NATIVES, TAKT_COUNT(NATIVES));
    return true;
}

static takt_error run_begin(takt_run *run, takt_thread *main_thread) {
    (void)run, (void)main_thread;
    last_write *write = writes;
    HASH_CLEAR(hh, writes);
    while (write) {
        last_write *next = write->hh.next;
        free(write);
        write = next;
    }
    /* The kernel stamps files with this clock, which lags the fine one. */
    real_start = real_time(CLOCK_REALTIME_COARSE);
    return TAKT_OK;
}

const takt_part takt_file_times_part = {.load = load, .run_begin = run_begin};
