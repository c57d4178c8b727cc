#include "ipc/rows.h"

#include "ipc/column.h"

Takt__Pb__Owner takt_owner_row(const takt_owner_description *owner, takt_arena *arena) {
    Takt__Pb__Owner row = TAKT__PB__OWNER__INIT;
    row.id = owner->id;
    row.kind = owner->kind;
    row.creator = owner->creator;
    row.path = takt_column_text(arena, owner->path);
    row.system = takt_column_text(arena, owner->system);
    row.class_name = takt_column_text(arena, owner->class_name);
    row.node = takt_column_text(arena, owner->node);
    return row;
}

takt_owner_description takt_owner_of_row(const Takt__Pb__Owner *row) {
    return (takt_owner_description){.id = row->id,
                                    .kind = (takt_owner_kind)row->kind,
                                    .creator = row->creator,
                                    .path = row->path,
                                    .system = row->system,
                                    .class_name = row->class_name,
                                    .node = row->node};
}

Takt__Pb__Fault takt_fault_row(const takt_fault *fault, takt_arena *arena) {
    Takt__Pb__Fault row = TAKT__PB__FAULT__INIT;
    row.kind = fault->kind;
    row.heals = fault->heals;
    row.nodes = takt_arena_alloc(arena, (size_t)fault->node_count + 1, sizeof *row.nodes);
    for (; row.nodes && row.n_nodes < fault->node_count; row.n_nodes++)
        row.nodes[row.n_nodes] = takt_column_text(arena, fault->nodes[row.n_nodes]);
    return row;
}

takt_fault takt_fault_of_row(const Takt__Pb__Fault *row) {
    return (takt_fault){.kind = (takt_fault_kind)row->kind,
                        .heals = row->heals != 0,
                        .node_count = (uint32_t)row->n_nodes,
                        .nodes = (const char *const *)row->nodes};
}

const takt_fault *takt_fault_copy(const takt_fault *fault, takt_arena *arena) {
    takt_fault *copy = takt_arena_alloc(arena, 1, sizeof *copy);
    Takt__Pb__Fault row = takt_fault_row(fault, arena);
    if (!copy || arena->failed)
        return NULL;
    *copy = takt_fault_of_row(&row);
    return copy;
}
