#include "replay/rivals.h"

#include <stdlib.h>

size_t takt_rivals_count(const takt_rivals *rivals) {
    return rivals->members.size / sizeof(takt_choice *);
}

takt_choice *takt_rivals_at(const takt_rivals *rivals, size_t index) {
    return ((takt_choice **)rivals->members.data)[index];
}

static void put(takt_rivals *rivals, size_t index, takt_choice *choice) {
    ((takt_choice **)rivals->members.data)[index] = choice;
    choice->rival_index = index;
}

static void move(takt_choice *choice, size_t index) {
    put(choice->rivals, choice->rival_index, takt_rivals_at(choice->rivals, index));
    put(choice->rivals, index, choice);
}

static void disband(takt_rivals *rivals) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the table holds the group.
    HASH_DELETE(hh, *rivals->table, rivals);
    takt_buffer_free(&rivals->members);
    free(rivals);
}

static takt_rivals *group_of(takt_rivals **table, takt_id object) {
    takt_rivals *rivals;
    HASH_FIND(hh, *table, &object, sizeof object, rivals);
    if (rivals || !(rivals = calloc(1, sizeof *rivals)))
        return rivals;
    rivals->object = object;
    rivals->table = table;
    HASH_ADD(hh, *table, object, sizeof object, rivals);
    if (rivals->hh.tbl)
        return rivals;
    free(rivals);
    return NULL;
}

bool takt_rivals_join(takt_rivals **table, takt_id object, takt_choice *choice) {
    takt_rivals *rivals = group_of(table, object);
    if (!rivals || !takt_buffer_extend(&rivals->members, sizeof(takt_choice *)))
        return false;
    choice->rivals = rivals;
    put(rivals, takt_rivals_count(rivals) - 1, choice);
    return true;
}

void takt_rivals_wake(takt_choice *choice) {
    if (choice->rival_index < choice->rivals->dormant)
        move(choice, --choice->rivals->dormant);
}

void takt_rivals_leave(takt_choice *choice) {
    takt_rivals *rivals = choice->rivals;
    if (!rivals)
        return;
    takt_rivals_wake(choice);
    move(choice, takt_rivals_count(rivals) - 1);
    rivals->members.size -= sizeof(takt_choice *);
    choice->rivals = NULL;
    if (!rivals->members.size)
        disband(rivals);
}

void takt_rivals_free(takt_rivals **table) {
    takt_rivals *rivals = *table;
    HASH_CLEAR(hh, *table);
    while (rivals) {
        takt_rivals *following = rivals->hh.next;
        takt_buffer_free(&rivals->members);
        free(rivals);
        rivals = following;
    }
}
