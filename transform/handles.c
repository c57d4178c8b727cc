#include "transform/handles.h"

enum {
    HANDLE_INVOKES_STATIC = 6
};

static uint16_t handle_target(const takt_pool *pool, uint32_t index) {
    bool is_handle = takt_pool_tag_at(pool, index) == TAKT_POOL_METHOD_HANDLE;
    return is_handle ? takt_u16(pool->entries[index] + 2) : 0;
}

static bool may_be_serialized(const takt_class_file *file, uint32_t handle) {
    const takt_pool *pool = &file->pool;
    takt_reader reader =
        takt_reader_of(takt_find_attribute(file->attributes, pool, "BootstrapMethods").body);
    for (uint32_t left = takt_read_u16(&reader); left && !reader.failed; left--) {
        takt_bytes factory =
            takt_pool_member(pool, handle_target(pool, takt_read_u16(&reader))).name;
        for (uint32_t count = takt_read_u16(&reader); count && !reader.failed; count--) {
            if (takt_read_u16(&reader) == handle && takt_bytes_are(factory, "altMetafactory"))
                return true;
        }
    }
    return false;
}

/* A handle belongs to no one method, so only a row for all methods redirects it. */
static bool redirects(const takt_row *row) {
    return row->kind == TAKT_HOOK_REPLACE_CALL && !row->member.text && row->code.count == 1 &&
           row->code.operations[0].opcode == TAKT_OP_INVOKESTATIC;
}

static takt_selected *row_for(const takt_selection *selection, uint16_t target) {
    for (size_t i = 0; i < selection->count; i++) {
        if (redirects(selection->rows[i].row) && selection->rows[i].calls[target])
            return &selection->rows[i];
    }
    return NULL;
}

static bool any_redirects(const takt_selection *selection) {
    for (size_t i = 0; i < selection->count; i++) {
        if (redirects(selection->rows[i].row))
            return true;
    }
    return false;
}

void takt_handles_redirect(takt_job *job, takt_buffer *out) {
    const takt_pool *pool = &job->file->pool;
    if (!any_redirects(&job->selection))
        return;
    for (uint32_t index = 1; index < pool->count; index++) {
        uint16_t target = handle_target(pool, index);
        if (!takt_pool_is_method(pool, target) || pool->entries[index][1] != HANDLE_INVOKES_STATIC)
            continue;
        takt_selected *selected = row_for(&job->selection, target);
        if (!selected || may_be_serialized(job->file, index))
            continue;
        takt_redirect redirect = {
            .offset = (size_t)(pool->entries[index] + 2 - job->file->preamble.data),
            .target = takt_assembler_member(&job->assembler, &selected->row->code.operations[0])};
        takt_put(out, &redirect, sizeof redirect);
        selected->applied = true;
    }
}
