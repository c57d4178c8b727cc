#include "analysis/report/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A callee's own line, where a space follows its name, or the lines of its callees, where a
 * semicolon does. No name holds either, so ordering these at each level orders the whole file
 * without holding it in memory. */
typedef struct branch {
    const char *name;
    uint32_t call;
    unsigned char separator;
} branch;

static int bytewise(const void *a, const void *b) {
    const branch *left = a;
    const branch *right = b;
    const unsigned char *x = (const unsigned char *)left->name;
    const unsigned char *y = (const unsigned char *)right->name;
    for (; *x && *x == *y; x++)
        y++;
    return (*x ? *x : left->separator) - (*y ? *y : right->separator);
}

static void list_branches(const takt_call_tree *tree, uint32_t caller, takt_buffer *branches) {
    for (uint32_t call = takt_call_at(tree, caller)->first_callee; call;
         call = takt_call_at(tree, call)->next_sibling) {
        const takt_call *node = takt_call_at(tree, call);
        const char *name = takt_method_at(tree, node->method)->name;
        if (node->self.bytecodes)
            takt_buffer_append(branches, &(branch){name, call, ' '}, sizeof(branch));
        if (node->first_callee)
            takt_buffer_append(branches, &(branch){name, call, ';'}, sizeof(branch));
    }
    if (branches->size)
        qsort(branches->data, branches->size / sizeof(branch), sizeof(branch), bytewise);
}

static void write_callees(const takt_call_tree *tree, uint32_t caller, takt_buffer *path,
                          takt_output *output) {
    takt_buffer branches = {0};
    list_branches(tree, caller, &branches);
    size_t path_size = path->size;
    for (size_t i = 0; i < branches.size / sizeof(branch) && takt_output_drain(output); i++) {
        const branch *next = (const branch *)branches.data + i;
        takt_buffer_append_text(path, next->name);
        takt_buffer_append(path, &next->separator, 1);
        if (next->separator == ';') {
            write_callees(tree, next->call, path, output);
        } else {
            takt_buffer_append(&output->text, path->data, path->size);
            takt_buffer_printf(&output->text, "%" PRIu64 "\n",
                               takt_call_at(tree, next->call)->self.bytecodes);
        }
        path->size = path_size;
    }
    output->text.failed |= branches.failed || path->failed;
    takt_buffer_free(&branches);
}

void takt_report_collapsed(const takt_profile *profile, takt_output *output) {
    takt_buffer path = {0};
    write_callees(&profile->tree, 0, &path, output);
    takt_buffer_free(&path);
}
