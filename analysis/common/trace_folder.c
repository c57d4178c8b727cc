#include "analysis/common/trace_folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int is_trace(const struct dirent *entry) {
    const char *extension = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && extension && strcmp(extension, ".takt") == 0;
}

static int bytewise(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static const char *join(const char *folder, const char *name, takt_arena *arena) {
    size_t size = strlen(folder) + strlen(name) + 2;
    char *path = takt_arena_alloc(arena, size, 1);
    if (path)
        snprintf(path, size, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
    return path;
}

takt_error takt_traces_at(const char *path, takt_arena *arena, takt_paths *out) {
    struct stat status;
    struct dirent **entries = NULL;
    bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    int count = is_folder ? scandir(path, &entries, is_trace, bytewise) : 1;
    *out = (takt_paths){0};
    if (count < 0)
        return takt_error_system(errno, "cannot read the folder %s", path);

    out->items = takt_arena_alloc(arena, (size_t)count + 1, sizeof *out->items);
    for (int i = 0; i < count; i++) {
        const char *item = is_folder ? join(path, entries[i]->d_name, arena) : path;
        if (item && out->items)
            out->items[out->count++] = item;
        if (is_folder)
            free(entries[i]);
    }
    free(entries);
    if (count == 0)
        return takt_error_new("the folder %s holds no .takt file", path);
    return out->count == (size_t)count ? TAKT_OK : takt_error_no_memory();
}

takt_error takt_one_trace_at(const char *path, takt_arena *arena, const char **out) {
    takt_paths traces;
    takt_error error = takt_traces_at(path, arena, &traces);
    if (error || traces.count == 0)
        return error;
    *out = traces.items[0];
    if (traces.count > 1)
        return takt_error_new("the folder %s holds %zu traces; name one, such as %s", path,
                              traces.count, *out);
    return TAKT_OK;
}
