/* How fast the rewriter is, on one core, over the class files under the folders given.
 * Prints a line for each plan: its name, megabytes of input a second, and output over input. */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tests/transform/broad_plan.h"

enum {
    PASSES = 5,
    OPEN_FOLDERS = 16,
};

/* Of takt_bytes. */
static takt_buffer classes;

static int load(const char *path, const struct stat *status, int kind, struct FTW *place) {
    const char *extension = strrchr(path + place->base, '.');
    if (kind != FTW_F || !extension || strcmp(extension, ".class") != 0)
        return 0;
    size_t size = (size_t)status->st_size;
    FILE *file = fopen(path, "rb");
    if (!file)
        return -1;
    uint8_t *data = malloc(size);
    bool is_read = data && fread(data, 1, size, file) == size;
    fclose(file);
    takt_buffer_append(&classes, &(takt_bytes){data, size}, sizeof(takt_bytes));
    return is_read && !classes.failed ? 0 : -1;
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static size_t rewritten_size(takt_bytes class_file, const takt_plan *plan) {
    takt_rewrite_report report;
    takt_error error = takt_rewrite(class_file, plan, &report);
    if (error) {
        fprintf(stderr, "rewrite_speed: %s.\n", takt_error_text(error));
        exit(1);
    }
    size_t size = report.bytes.size ? report.bytes.size : class_file.size;
    takt_rewrite_report_free(&report);
    return size;
}

static void measure(const char *name, takt_plan plan) {
    const takt_bytes *all = (const takt_bytes *)classes.data;
    double read = 0;
    double written = 0;
    double start = cpu_seconds();
    for (int pass = 0; pass < PASSES; pass++) {
        for (size_t i = 0; i < classes.size / sizeof *all; i++) {
            read += (double)all[i].size;
            written += (double)rewritten_size(all[i], &plan);
        }
    }
    printf("%s\t%.0f\t%.2f\n", name, read / 1e6 / (cpu_seconds() - start), written / read);
}

int main(int count, char **arguments) {
    for (int i = 1; i < count; i++) {
        if (nftw(arguments[i], load, OPEN_FOLDERS, 0) != 0) {
            perror(arguments[i]);
            return 1;
        }
    }
    if (classes.size == 0) {
        fputs("Usage: rewrite_speed FOLDER-OF-CLASS-FILES...\n", stderr);
        return 1;
    }
    takt_hook_set *hooks = broad_hooks_new();
    measure("passed over", broad_plan(TAKT_COUNTING_NONE, NULL));
    measure("sampled", broad_plan(TAKT_COUNTING_SAMPLED, NULL));
    measure("exact", broad_plan(TAKT_COUNTING_EXACT, NULL));
    measure("sampled, with hooks in nearly every method", broad_plan(TAKT_COUNTING_SAMPLED, hooks));
    takt_hook_set_free(hooks);
    return 0;
}
