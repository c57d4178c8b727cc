/* The times of files, which a program compares with its clock, and the writes that set them. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agent/hooks/jdk/sections.h"
#include "agent/jvm/caller.h"
#include "agent/jvm/java.h"
#include "base/real_time.h"

static int64_t ns_of(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * TAKT_NS_PER_SECOND + (uint64_t)time.tv_nsec);
}

static takt_file_state state_of(const struct stat *file) {
    return (takt_file_state){
        {(int64_t)file->st_dev, (int64_t)file->st_ino}, ns_of(file->st_mtim), ns_of(file->st_ctim)};
}

static bool is_the_programs_call(JNIEnv *jni) {
    static const char *const GO_BETWEENS[] = {"java.io.File", "java.nio.file.Files",
                                              "sun.nio.fs.*Attribute*", "sun.nio.fs.*Provider"};
    const takt_thread *thread = takt_thread_current();
    return thread && thread->scheduler && !thread->aside &&
           takt_caller_find(jni, GO_BETWEENS, TAKT_COUNT(GO_BETWEENS)).group != TAKT_GROUP_BOOT;
}

/* The file whose time this thread read last, for the program or not. The JDK thus finds a file for
 * takt, however a view names it. */
static _Thread_local takt_file_state last_read;
static _Thread_local takt_file_state copied;
static _Thread_local bool has_read;

static jlong JNICALL tell(JNIEnv *jni, jclass bridge, jlong real, jlong device, jlong inode,
                          jlong modified, jlong changed) {
    (void)bridge;
    takt_file_state file = last_read = (takt_file_state){{device, inode}, modified, changed};
    has_read = true;
    return is_the_programs_call(jni)
               ? takt_the_control->file_time(takt_thread_current(), &file, real, 1)
               : real;
}

static bool find_file(JNIEnv *jni, jstring path, takt_file_state *file) {
    const char *text = (*jni)->GetStringUTFChars(jni, path, NULL);
    if (!text)
        return false;
    struct stat found;
    bool exists = stat(text, &found) == 0;
    if (exists)
        *file = state_of(&found);
    (*jni)->ReleaseStringUTFChars(jni, path, text);
    return exists;
}

static jlong JNICALL last_modified(JNIEnv *jni, jclass bridge, jlong real_ms, jstring path) {
    (void)bridge;
    if (!is_the_programs_call(jni))
        return real_ms;
    /* Without the file's identity, only its time is left to go by. */
    takt_file_state file = {.modified = (int64_t)((uint64_t)real_ms * TAKT_NS_PER_MS)};
    if (real_ms)
        find_file(jni, path, &file);
    return takt_the_control->file_time(takt_thread_current(), &file, real_ms, TAKT_NS_PER_MS);
}

static jboolean JNICALL is_programs(JNIEnv *jni, jclass bridge) {
    (void)bridge;
    return is_the_programs_call(jni);
}

static jlong JNICALL for_disk(JNIEnv *jni, jclass bridge, jlong told) {
    (void)jni, (void)bridge;
    return takt_the_control->file_time_for_disk(takt_thread_current(), told);
}

static bool is_mapped(JNIEnv *jni, jlong ms) {
    return ms >= 0 && ms <= INT64_MAX / (int64_t)TAKT_NS_PER_MS && is_the_programs_call(jni);
}

static jlong JNICALL millis_for_disk(JNIEnv *jni, jclass bridge, jlong ms) {
    const int64_t unit = TAKT_NS_PER_MS;
    return is_mapped(jni, ms) ? for_disk(jni, bridge, ms * unit) / unit : ms;
}

static void JNICALL millis_set(JNIEnv *jni, jclass bridge, jboolean is_set, jstring path,
                               jlong ms) {
    (void)bridge;
    takt_file_state file;
    if (is_set && is_mapped(jni, ms) && find_file(jni, path, &file))
        takt_the_control->file_time_set(takt_thread_current(), &file, false, file.modified,
                                        ms * (int64_t)TAKT_NS_PER_MS);
}

static void JNICALL time_set(JNIEnv *jni, jclass bridge, jboolean is_access, jlong real,
                             jlong told) {
    (void)jni, (void)bridge;
    takt_the_control->file_time_set(takt_thread_current(), &last_read, is_access,
                                    is_access ? real : last_read.modified, told);
}

static void JNICALL begin_copy(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    has_read = false;
}

/* The JDK reads the source's times only to give them to the copy. */
static jboolean JNICALL has_copied_times(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    copied = last_read;
    return has_read && takt_the_control->is_in_run(takt_thread_current());
}

static void JNICALL times_copied(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    takt_the_control->file_times_copied(takt_thread_current(), &copied, &last_read);
}

/* Opening a file is a write if it leaves an empty one to be written. */
static void after_change(int descriptor, bool has_only_opened) {
    struct stat file;
    if (descriptor <= STDERR_FILENO || !takt_the_control->is_in_run(takt_thread_current()) ||
        fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode))
        return;
    if (has_only_opened && (file.st_size || (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY))
        return;
    takt_file_state state = state_of(&file);
    takt_the_control->file_written(takt_thread_current(), &state);
}

static int number_of(JNIEnv *jni, jobject descriptor) {
    return descriptor && takt_the_control->is_in_run(takt_thread_current())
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

static const takt_native natives[] = {
    TAKT_NATIVE(TaktFileTimes, tell, tell),
    TAKT_NATIVE(TaktFileTimes, lastModified, last_modified),
    TAKT_NATIVE(TaktFileTimes, isPrograms, is_programs),
    TAKT_NATIVE(TaktFileTimes, forDisk, for_disk),
    TAKT_NATIVE(TaktFileTimes, millisForDisk, millis_for_disk),
    TAKT_NATIVE(TaktFileTimes, millisSet, millis_set),
    TAKT_NATIVE(TaktFileTimes, timeSet, time_set),
    TAKT_NATIVE(TaktFileTimes, beginCopy, begin_copy),
    TAKT_NATIVE(TaktFileTimes, hasCopiedTimes, has_copied_times),
    TAKT_NATIVE(TaktFileTimes, timesCopied, times_copied),
    TAKT_NATIVE(TaktFileTimes, openedNumber, opened_number),
    TAKT_NATIVE(TaktFileTimes, opened, opened),
    TAKT_NATIVE(TaktFileTimes, wrote, wrote),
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

#define PATH "Ljava/nio/file/Path;"
#define ON_COPY(name)                                                                              \
    {TAKT_HOOK_ENTRY, "sun/nio/fs/UnixFileSystemProvider", name "(" PATH PATH "*",                 \
     .code = HELPER("beginCopy()V")},                                                              \
    {                                                                                              \
        TAKT_HOOK_RETURN, "sun/nio/fs/UnixFileSystemProvider", name "(" PATH PATH "*",             \
            .code = "aload_2 | " HELPER("endCopy(" PATH ")V")                                      \
    }

/* They go ahead of the row that puts `setTimes` aside. */
static const takt_hook SETTING_ROWS[] = {
    {TAKT_HOOK_BEFORE_CALL, "java/io/File", "setLastModified(J)Z",
     .call = "*.setLastModifiedTime(Ljava/io/File;J)Z", .code = HELPER("millisForDisk(J)J")},
    {TAKT_HOOK_RETURN, "java/io/File", "setLastModified(J)Z",
     .code = "dup | aload_0 | getfield this.path:Ljava/lang/String; | lload_1 | " HELPER(
         "millisSet(ZLjava/lang/String;J)V")},
    {TAKT_HOOK_GUARD, "sun/nio/fs/*", "setTimes(" TIME TIME TIME ")V",
     .code = "aload_0 | aload_1 | aload_2 | aload_3 | " HELPER(
         "setTimes(Ljava/nio/file/attribute/BasicFileAttributeView;" TIME TIME TIME ")Z")},
    ON_COPY("copy"),
    ON_COPY("move"),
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
     .code = "dup | " HELPER("openedNumber(I)V")},
    ON_CHANNEL("*write*"),
    ON_CHANNEL("truncate"),
};

static bool load(takt_setup *setup) {
    const takt_options *options = takt_setup_options(setup);
    if (!takt_control_needs(TAKT_NEEDS_INPUTS) ||
        !takt_features_have(options->features, TAKT_FEATURE_EVERY_ROAD))
        return false;
    if (takt_control_needs(TAKT_NEEDS_INPUTS_MADE_UP)) {
        takt_setup_hooks(setup, SETTING_ROWS, TAKT_COUNT(SETTING_ROWS));
        takt_setup_hooks(setup, WRITING_ROWS, TAKT_COUNT(WRITING_ROWS));
    }
    takt_setup_hooks(setup, READING_ROWS, TAKT_COUNT(READING_ROWS));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
    return true;
}

const takt_part takt_file_times_part = {
    .name = "file_times", .depth = TAKT_DEPTH_INPUT, .load = load};
