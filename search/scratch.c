#include "search/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/glob.h"
#include "launch/launch.h"

#define FOLDER_PREFIX "/takt-search-"

takt_error takt_scratch_make(takt_buffer *folder) {
    takt_buffer_printf(folder, "%s" FOLDER_PREFIX "XXXXXX", takt_temporary_folder());
    if (*takt_buffer_text(folder) && mkdtemp((char *)folder->data))
        return TAKT_OK;
    takt_error error =
        takt_error_system(errno, "cannot create a folder in %s", takt_temporary_folder());
    takt_buffer_free(folder);
    return error;
}

bool takt_scratch_holds(const char *path) {
    return takt_glob_matches("*" FOLDER_PREFIX "*/*", path, strlen(path));
}

void takt_scratch_remove(takt_buffer *folder) {
    DIR *files = opendir(takt_buffer_text(folder));
    if (files) {
        for (const struct dirent *entry; (entry = readdir(files));)
            unlinkat(dirfd(files), entry->d_name, 0);
        closedir(files);
        rmdir(takt_buffer_text(folder));
    }
    takt_buffer_free(folder);
}
