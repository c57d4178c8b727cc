#include "ipc/step_columns.h"

#include "ipc/column.h"

enum {
    TAG,
    NAME,
    OWNER,
    SENDER,
    ORDINAL,
    TIME,
    COST,
    FLUSHED,
    POLLS,
    INPUTS,
    EFFECTS,
    EFFECT_KIND,
    EFFECT_NAME,
    EFFECT_TARGET,
    INPUT_BASE,
    INPUT_DIFFERENCE,
    LAST_ORDINALS, /* not stored: for each id, the ordinal of the last step that it caused */
};
_Static_assert(LAST_ORDINALS + 1 == TAKT_STEP_COLUMN_COUNT, "one buffer for each column");

enum {
    KIND_MASK = 15,
    FOLLOWS = 16,
    ENDING_SHIFT = 5
};
enum {
    NEW_ID = 0,
    NOBODY = 1
};
enum {
    SMALL_INPUT = 1 << 16
};

/* Returns the id's place in the block's list, where nobody has place 0. */
static uint32_t add_id(takt_step_encoder *encoder, int column, takt_id id) {
    uint32_t known = encoder->ids.count;
    uint32_t place = id ? takt_numbering_add(&encoder->ids, id) : 0;
    encoder->failed |= id && !place;
    takt_column_add32(&encoder->columns[column], place > known ? NEW_ID : place + NOBODY);
    return place;
}

static uint64_t size_of(uint64_t difference) {
    return difference >> 63 ? -difference : difference;
}

static void remember_input(takt_input_bases *bases, unsigned base, uint64_t input) {
    if (base == 0 && size_of(input) >= SMALL_INPUT)
        base = bases->last_replaced = bases->last_replaced % (TAKT_INPUT_BASE_COUNT - 1) + 1;
    if (base)
        bases->values[base] = input;
}

static void add_input(takt_step_encoder *encoder, uint64_t input) {
    const uint64_t *bases = encoder->bases.values;
    unsigned nearest = 0;
    for (unsigned base = 1; base < TAKT_INPUT_BASE_COUNT; base++)
        if (size_of(input - bases[base]) < size_of(input - bases[nearest]))
            nearest = base;
    /* A base that saves little is more use to whatever it was following. */
    if (size_of(input - bases[nearest]) > size_of(input) >> 8)
        nearest = 0;
    takt_column_add32(&encoder->columns[INPUT_BASE], nearest);
    takt_column_add64(&encoder->columns[INPUT_DIFFERENCE], input - bases[nearest]);
    remember_input(&encoder->bases, nearest, input);
}

/* For the columns that are mostly 0, and stop after their last other value. */
static void add_rare(takt_step_encoder *encoder, int column, uint64_t value) {
    uint64_t *cell =
        value ? takt_array_at(&encoder->columns[column], encoder->steps, sizeof *cell) : NULL;
    if (cell)
        *cell = value;
}

void takt_step_encoder_add(takt_step_encoder *encoder, const takt_step *step) {
    takt_buffer *columns = encoder->columns;
    takt_column_add32(&columns[TAG], (uint32_t)step->kind | (step->follows ? FOLLOWS : 0) |
                                         (uint32_t)step->ending << ENDING_SHIFT);
    takt_column_add32(&columns[NAME], step->name);
    add_id(encoder, OWNER, step->owner);
    uint32_t sender = add_id(encoder, SENDER, step->sender);
    uint64_t *last = takt_array_at(&columns[LAST_ORDINALS], sender, sizeof *last);
    if (last) {
        takt_column_add64(&columns[ORDINAL], step->ordinal - *last);
        *last = step->ordinal;
    }
    takt_column_add64(&columns[TIME], step->time_ns - encoder->time_ns);
    add_rare(encoder, COST, step->cost);
    add_rare(encoder, FLUSHED, step->flushed);
    add_rare(encoder, POLLS, step->polls);
    add_rare(encoder, INPUTS, step->input_count);
    takt_column_add32(&columns[EFFECTS], step->effect_count);
    for (uint32_t i = 0; i < step->effect_count; i++) {
        takt_column_add32(&columns[EFFECT_KIND], step->effects[i].kind);
        takt_column_add32(&columns[EFFECT_NAME], step->effects[i].name);
        add_id(encoder, EFFECT_TARGET, step->effects[i].target);
    }
    for (uint32_t i = 0; i < step->input_count; i++)
        add_input(encoder, (uint64_t)step->inputs[i]);

    encoder->time_ns = step->time_ns;
    if (encoder->steps++ == 0 || step->time_ns < encoder->least_ns)
        encoder->least_ns = step->time_ns;
    if (step->time_ns > encoder->greatest_ns)
        encoder->greatest_ns = step->time_ns;
    encoder->rows += 1 + (size_t)step->effect_count + step->input_count;
    encoder->turns += takt_step_is_turn(step->kind);
}

bool takt_step_encoder_lend(const takt_step_encoder *encoder, Takt__Pb__Steps *message) {
    const takt_buffer *columns = encoder->columns;
    takt__pb__steps__init(message);
    message->ids = encoder->ids.keys;
    message->n_ids = encoder->ids.count;
    TAKT_COLUMN_LEND(message, step_tag, columns[TAG]);
    TAKT_COLUMN_LEND(message, step_name, columns[NAME]);
    TAKT_COLUMN_LEND(message, step_owner, columns[OWNER]);
    TAKT_COLUMN_LEND(message, step_sender, columns[SENDER]);
    TAKT_COLUMN_LEND(message, step_ordinal, columns[ORDINAL]);
    TAKT_COLUMN_LEND(message, step_time_ns, columns[TIME]);
    TAKT_COLUMN_LEND(message, step_cost, columns[COST]);
    TAKT_COLUMN_LEND(message, step_flushed, columns[FLUSHED]);
    TAKT_COLUMN_LEND(message, step_polls, columns[POLLS]);
    TAKT_COLUMN_LEND(message, step_effects, columns[EFFECTS]);
    TAKT_COLUMN_LEND(message, effect_kind, columns[EFFECT_KIND]);
    TAKT_COLUMN_LEND(message, effect_name, columns[EFFECT_NAME]);
    TAKT_COLUMN_LEND(message, effect_target, columns[EFFECT_TARGET]);
    TAKT_COLUMN_LEND(message, step_inputs, columns[INPUTS]);
    TAKT_COLUMN_LEND(message, input_base, columns[INPUT_BASE]);
    TAKT_COLUMN_LEND(message, input_difference, columns[INPUT_DIFFERENCE]);
    return !encoder->failed && !takt_columns_failed(columns, TAKT_STEP_COLUMN_COUNT);
}

void takt_step_encoder_clear(takt_step_encoder *encoder) {
    takt_numbering_clear(&encoder->ids);
    takt_columns_clear(encoder->columns, TAKT_STEP_COLUMN_COUNT);
    encoder->bases = (takt_input_bases){0};
    encoder->time_ns = encoder->least_ns = encoder->greatest_ns = 0;
    encoder->steps = encoder->rows = 0;
    encoder->turns = 0;
}

void takt_step_encoder_free(takt_step_encoder *encoder) {
    takt_numbering_free(&encoder->ids);
    takt_columns_free(encoder->columns, TAKT_STEP_COLUMN_COUNT);
}

typedef struct decoder {
    const Takt__Pb__Steps *message;
    uint32_t name_count;
    size_t ids_taken;
    size_t effects_taken;
    size_t inputs_taken;
    takt_effect *effects;
    int64_t *inputs;
    takt_input_bases bases;
    uint64_t *last_ordinals;
    uint64_t time_ns;
    bool sound;
} decoder;

static size_t take_place(decoder *from, uint32_t code) {
    size_t place = code == NEW_ID ? ++from->ids_taken : code - NOBODY;
    from->sound &= place <= from->ids_taken && place <= from->message->n_ids;
    return from->sound ? place : 0;
}

static takt_id id_at(const decoder *from, size_t place) {
    return place ? from->message->ids[place - 1] : 0;
}

static void take_effects(decoder *from, uint32_t count) {
    const Takt__Pb__Steps *message = from->message;
    from->sound &= count <= message->n_effect_kind - from->effects_taken;
    for (; from->sound && count > 0; count--) {
        size_t row = from->effects_taken++;
        from->effects[row] = (takt_effect){
            .kind = (takt_effect_kind)message->effect_kind[row],
            .name = message->effect_name[row],
            .target = id_at(from, take_place(from, message->effect_target[row])),
        };
        from->sound &= message->effect_name[row] <= from->name_count;
    }
}

static void take_inputs(decoder *from, uint32_t count) {
    const Takt__Pb__Steps *message = from->message;
    from->sound &= count <= message->n_input_base - from->inputs_taken;
    for (; from->sound && count > 0; count--) {
        size_t row = from->inputs_taken++;
        unsigned base = message->input_base[row] % TAKT_INPUT_BASE_COUNT;
        uint64_t input = from->bases.values[base] + (uint64_t)message->input_difference[row];
        remember_input(&from->bases, base, input);
        from->inputs[row] = (int64_t)input;
    }
}

#define RARE(message, column, row) ((row) < (message)->n_##column ? (message)->column[row] : 0)

static takt_step take_step(decoder *from, size_t row) {
    const Takt__Pb__Steps *message = from->message;
    uint32_t tag = message->step_tag[row];
    size_t owner = take_place(from, message->step_owner[row]);
    size_t sender = take_place(from, message->step_sender[row]);
    from->last_ordinals[sender] += (uint64_t)message->step_ordinal[row];
    from->time_ns += (uint64_t)message->step_time_ns[row];
    takt_step step = {
        .kind = (takt_step_kind)(tag & KIND_MASK),
        .ending = (takt_ending)(tag >> ENDING_SHIFT),
        .follows = (tag & FOLLOWS) != 0,
        .name = message->step_name[row],
        .owner = id_at(from, owner),
        .sender = id_at(from, sender),
        .ordinal = from->last_ordinals[sender],
        .time_ns = from->time_ns,
        .cost = RARE(message, step_cost, row),
        .flushed = (uint32_t)RARE(message, step_flushed, row),
        .polls = RARE(message, step_polls, row),
        .effect_count = message->step_effects[row],
        .effects = from->effects + from->effects_taken,
        .input_count = (uint32_t)RARE(message, step_inputs, row),
        .inputs = from->inputs + from->inputs_taken,
    };
    from->sound &= step.name <= from->name_count;
    take_effects(from, step.effect_count);
    take_inputs(from, step.input_count);
    return step;
}

static bool has_even_columns(const Takt__Pb__Steps *message) {
    const size_t lengths[] = {
        message->n_step_name,    message->n_step_owner,   message->n_step_sender,
        message->n_step_ordinal, message->n_step_time_ns, message->n_step_effects,
    };
    for (size_t i = 0; i < TAKT_COUNT(lengths); i++)
        if (lengths[i] != message->n_step_tag)
            return false;
    return message->n_effect_name == message->n_effect_kind &&
           message->n_effect_target == message->n_effect_kind &&
           message->n_input_difference == message->n_input_base;
}

takt_step *takt_steps_decode(const Takt__Pb__Steps *message, uint32_t name_count,
                             takt_arena *arena) {
    if (!has_even_columns(message))
        return NULL;
    takt_step *steps = takt_arena_alloc(arena, message->n_step_tag + 1, sizeof *steps);
    decoder from = {
        .message = message,
        .name_count = name_count,
        .effects = takt_arena_alloc(arena, message->n_effect_kind + 1, sizeof(takt_effect)),
        .inputs = takt_arena_alloc(arena, message->n_input_base + 1, sizeof(int64_t)),
        .last_ordinals = takt_arena_alloc(arena, message->n_ids + 1, sizeof(uint64_t)),
    };
    from.sound = steps && from.effects && from.inputs && from.last_ordinals;
    for (size_t row = 0; from.sound && row < message->n_step_tag; row++)
        steps[row] = take_step(&from, row);
    return from.sound ? steps : NULL;
}
