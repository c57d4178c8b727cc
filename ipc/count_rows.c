#include "ipc/count_rows.h"

#include "ipc/column.h"

enum {
    OWNERS,
    WEIGHT_STACK,
    WEIGHT_BYTECODES,
    WEIGHT_SAMPLES,
    WEIGHT_TURN
};
enum {
    TURNS,
    BYTECODES
};
enum {
    ROW_SIZE = 16
};

void takt_count_rows_owner(takt_count_rows *rows, const takt_owner_description *owner) {
    Takt__Pb__Owner *row = takt_arena_alloc(&rows->arena, 1, sizeof *row);
    rows->failed |= !row;
    if (!row)
        return;
    *row = takt_owner_row(owner, &rows->arena);
    takt_column_add_pointer(&rows->columns[OWNERS], row);
    rows->size += ROW_SIZE + takt__pb__owner__get_packed_size(row);
}

void takt_count_rows_add(takt_count_rows *rows, takt_tally *tally, uint64_t key, uint64_t turns,
                         uint64_t bytecodes) {
    uint32_t known = tally->keys.count;
    uint32_t number = takt_numbering_add(&tally->keys, key);
    if (number > known) {
        takt_column_add64(&tally->sums[TURNS], 0);
        takt_column_add64(&tally->sums[BYTECODES], 0);
        rows->size += ROW_SIZE;
    }
    rows->failed |= !number || takt_columns_failed(tally->sums, TAKT_COUNT(tally->sums));
    if (!rows->failed) {
        ((uint64_t *)tally->sums[TURNS].data)[number - 1] += turns;
        ((uint64_t *)tally->sums[BYTECODES].data)[number - 1] += bytecodes;
    }
}

void takt_count_rows_weight(takt_count_rows *rows, takt_stack stack, uint64_t bytecodes,
                            uint64_t samples, uint64_t turn) {
    takt_column_add32(&rows->columns[WEIGHT_STACK], stack);
    takt_column_add64(&rows->columns[WEIGHT_BYTECODES], bytecodes);
    takt_column_add64(&rows->columns[WEIGHT_SAMPLES], samples);
    takt_column_add64(&rows->columns[WEIGHT_TURN], turn);
    rows->size += ROW_SIZE;
}

bool takt_count_rows_lend(const takt_count_rows *rows, Takt__Pb__Counts *message) {
    takt__pb__counts__init(message);
    TAKT_COLUMN_LEND(message, owners, rows->columns[OWNERS]);
    message->actor_id = rows->actors.keys.keys;
    message->n_actor_id = rows->actors.keys.count;
    TAKT_COLUMN_LEND(message, actor_turns, rows->actors.sums[TURNS]);
    TAKT_COLUMN_LEND(message, actor_bytecodes, rows->actors.sums[BYTECODES]);
    message->message_name = rows->messages.keys.keys;
    message->n_message_name = rows->messages.keys.count;
    TAKT_COLUMN_LEND(message, message_turns, rows->messages.sums[TURNS]);
    TAKT_COLUMN_LEND(message, message_bytecodes, rows->messages.sums[BYTECODES]);
    TAKT_COLUMN_LEND(message, weight_stack, rows->columns[WEIGHT_STACK]);
    TAKT_COLUMN_LEND(message, weight_bytecodes, rows->columns[WEIGHT_BYTECODES]);
    TAKT_COLUMN_LEND(message, weight_samples, rows->columns[WEIGHT_SAMPLES]);
    TAKT_COLUMN_LEND(message, weight_turn, rows->columns[WEIGHT_TURN]);
    return !rows->failed && !rows->arena.failed &&
           !takt_columns_failed(rows->columns, TAKT_COUNT_COLUMN_COUNT);
}

static void clear_tally(takt_tally *tally) {
    takt_numbering_clear(&tally->keys);
    takt_columns_clear(tally->sums, TAKT_COUNT(tally->sums));
}

static void free_tally(takt_tally *tally) {
    takt_numbering_free(&tally->keys);
    takt_columns_free(tally->sums, TAKT_COUNT(tally->sums));
}

void takt_count_rows_clear(takt_count_rows *rows) {
    clear_tally(&rows->actors);
    clear_tally(&rows->messages);
    takt_columns_clear(rows->columns, TAKT_COUNT_COLUMN_COUNT);
    takt_arena_free(&rows->arena);
    rows->size = 0;
}

void takt_count_rows_free(takt_count_rows *rows) {
    free_tally(&rows->actors);
    free_tally(&rows->messages);
    takt_columns_free(rows->columns, TAKT_COUNT_COLUMN_COUNT);
    takt_arena_free(&rows->arena);
}
