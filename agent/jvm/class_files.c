#include "agent/jvm/class_files.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "agent/jvm/resource.h"
#include "base/lock.h"

typedef struct class_file {
    jweak loader;
    takt_buffer path, bytes;
    struct class_file *next;
} class_file;

static struct {
    takt_lock lock;
    class_file *files;
} known = {.lock = TAKT_LOCK(CLASS_FILES)};

static void forget_those_of_dead_loaders(JNIEnv *jni) {
    class_file *file, *next;
    LL_FOREACH_SAFE(known.files, file, next) {
        if (!(*jni)->IsSameObject(jni, file->loader, NULL))
            continue;
        LL_DELETE(known.files, file);
        (*jni)->DeleteWeakGlobalRef(jni, file->loader);
        takt_buffer_free(&file->path);
        takt_buffer_free(&file->bytes);
        free(file);
    }
}

static class_file *find(JNIEnv *jni, jobject loader, const char *path) {
    takt_acquire(&known.lock);
    class_file *file = known.files;
    while (file && (strcmp(takt_buffer_text(&file->path), path) != 0 ||
                    !(*jni)->IsSameObject(jni, file->loader, loader)))
        file = file->next;
    takt_release(&known.lock);
    return file;
}

static class_file *read_and_keep(JNIEnv *jni, jobject loader, const char *path) {
    class_file *file = calloc(1, sizeof *file);
    if (!file)
        return NULL;
    file->loader = (*jni)->NewWeakGlobalRef(jni, loader);
    takt_buffer_append_text(&file->path, path);
    takt_resource_read(jni, loader, path, &file->bytes);
    takt_acquire(&known.lock);
    forget_those_of_dead_loaders(jni);
    LL_PREPEND(known.files, file);
    takt_release(&known.lock);
    return file;
}

takt_bytes takt_class_file_of(JNIEnv *jni, jobject loader, takt_bytes name) {
    takt_buffer path = {0};
    takt_buffer_printf(&path, "%.*s.class", (int)name.size, (const char *)name.data);
    const class_file *file = find(jni, loader, takt_buffer_text(&path));
    if (!file)
        file = read_and_keep(jni, loader, takt_buffer_text(&path));
    takt_buffer_free(&path);
    return file ? (takt_bytes){file->bytes.data, file->bytes.size} : (takt_bytes){0};
}
