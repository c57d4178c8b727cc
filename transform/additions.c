#include "transform/additions.h"

#include "transform/links.h"

static bool has_interface(const takt_class_file *file, const char *name) {
    for (size_t i = 0; i < file->interfaces.count; i++) {
        uint16_t index = takt_u16(file->interfaces.bytes.data + 2 * i);
        if (takt_bytes_are(takt_pool_class_name(&file->pool, index), name))
            return true;
    }
    return false;
}

static bool has_member(const takt_class_file *file, takt_table members, const takt_row *row) {
    for (takt_reader reader = takt_reader_of(members.bytes); reader.left;) {
        takt_member member = takt_read_member(&reader, &file->pool);
        if (takt_bytes_are(member.name, row->name) &&
            takt_bytes_are(member.descriptor, row->descriptor))
            return true;
    }
    return false;
}

static bool is_present(const takt_job *job, const takt_selected *selected) {
    const takt_row *row = selected->row;
    for (const takt_selected *earlier = job->selection.rows; earlier < selected; earlier++) {
        if (earlier->row->kind == row->kind &&
            strcmp(earlier->row->member.text, row->member.text) == 0)
            return true;
    }
    const takt_class_file *file = job->file;
    if (row->kind == TAKT_HOOK_ADD_INTERFACE)
        return has_interface(file, row->name);
    return has_member(file, row->kind == TAKT_HOOK_ADD_FIELD ? file->fields : file->methods, row);
}

static uint16_t add_text(takt_job *job, const char *text) {
    return takt_pool_add_text(&job->file->pool, takt_bytes_of(text));
}

static void write_code(takt_job *job, const takt_row *row, takt_buffer *out) {
    takt_signature signature;
    takt_signature_read(takt_bytes_of(row->descriptor), &signature);
    takt_assembler *assembler = &job->assembler;
    takt_assembler_begin(assembler, signature.argument_slots + !(row->access & TAKT_ACCESS_STATIC));
    takt_emit_snippet(assembler, &row->code, NULL);
    out->failed |= takt_assembler_failed(assembler);

    size_t start = takt_begin_attribute(out, add_text(job, "Code"));
    takt_put_u16(out, assembler->headroom);
    takt_put_u16(out, assembler->max_locals);
    takt_put_u32(out, takt_assembler_pc(assembler));
    takt_put_bytes(out, takt_written(&assembler->bytes));
    /* No handlers and no attributes. */
    takt_put_u32(out, 0);
    takt_end_attribute(out, start);
}

static void write_member(takt_job *job, const takt_row *row, takt_buffer *out) {
    bool has_code = row->kind == TAKT_HOOK_ADD_METHOD && row->code.count;
    takt_put_u16(out, row->access);
    takt_put_u16(out, add_text(job, row->name));
    takt_put_u16(out, add_text(job, row->descriptor));
    takt_put_u16(out, has_code);
    if (has_code)
        write_code(job, row, out);
}

uint32_t takt_additions_write(takt_job *job, takt_hook_kind kind, takt_buffer *out) {
    uint32_t count = 0;
    for (size_t i = 0; i < job->selection.count; i++) {
        takt_selected *selected = &job->selection.rows[i];
        if (selected->row->kind != kind ||
            takt_row_unlinked(selected->row, job->file, NULL, job->plan->classes))
            continue;
        selected->applied = true;
        if (is_present(job, selected))
            continue;
        if (kind == TAKT_HOOK_ADD_INTERFACE)
            takt_put_u16(out,
                         takt_pool_add_class(&job->file->pool, takt_bytes_of(selected->row->name)));
        else
            write_member(job, selected->row, out);
        count++;
    }
    return count;
}
