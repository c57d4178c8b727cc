#include "transform/jumps.h"

typedef enum jump_form {
    FORM_SHORT,
    FORM_WIDE,
    FORM_RELAY_AT_HEAD,
    FORM_RELAY_AT_TAIL,
} jump_form;

typedef struct takt_jump {
    /* Indices of old instructions. */
    uint16_t source;
    uint16_t target;
    jump_form form;
    /* Places in the new code. */
    uint32_t operand;
    uint32_t relay;
} takt_jump;

bool takt_jumps_begin(takt_jumps *jumps, const takt_code *code, const takt_frames *frames,
                      takt_assembler *assembler, takt_arena *arena) {
    *jumps = (takt_jumps){.code = code, .frames = frames, .assembler = assembler};
    for (uint32_t i = 0; i < code->count; i++) {
        uint8_t traits = code->instructions[i].traits;
        jumps->count += traits & TAKT_SWITCHES ? takt_code_switch(code, i).target_count
                                               : (traits & TAKT_JUMPS) != 0;
    }
    jumps->items = takt_arena_alloc(arena, jumps->count, sizeof *jumps->items);
    return jumps->items != NULL;
}

static void write_wide_goto(takt_assembler *assembler) {
    takt_emit(assembler, TAKT_OP_GOTO_W);
    takt_put_u32(&assembler->bytes, 0);
}

static void write_relays(takt_jumps *jumps, jump_form form) {
    for (size_t i = 0; i < jumps->count; i++) {
        takt_jump *jump = &jumps->items[i];
        if (jump->form != form)
            continue;
        jump->relay = takt_assembler_pc(jumps->assembler);
        if (jumps->frames->at[jump->target])
            takt_emit_frame(jumps->assembler, jumps->frames->at[jump->target], TAKT_ALL_ADDED);
        write_wide_goto(jumps->assembler);
    }
}

void takt_jumps_write_head(takt_jumps *jumps) {
    jumps->written = 0;
    if (!jumps->has_relays)
        return;
    takt_assembler *assembler = jumps->assembler;
    write_wide_goto(assembler);
    write_relays(jumps, FORM_RELAY_AT_HEAD);
    takt_patch_u32(&assembler->bytes, 1, takt_assembler_pc(assembler));
    takt_emit_frame(assembler, &jumps->frames->entry, 0);
}

void takt_jumps_write_tail(takt_jumps *jumps) {
    if (jumps->has_relays)
        write_relays(jumps, FORM_RELAY_AT_TAIL);
}

static takt_jump *next_jump(takt_jumps *jumps, uint32_t source, uint32_t target, uint32_t operand) {
    takt_jump *jump = &jumps->items[jumps->written++];
    jump->source = (uint16_t)source;
    jump->target = (uint16_t)target;
    jump->operand = operand;
    return jump;
}

static void write_switch(takt_jumps *jumps, uint32_t index) {
    const takt_code *code = jumps->code;
    takt_assembler *assembler = jumps->assembler;
    takt_switch cases = takt_code_switch(code, index);
    uint32_t pc = takt_assembler_pc(assembler);
    uint32_t table = takt_switch_table(pc);
    takt_put(&assembler->bytes, (uint8_t[4]){code->instructions[index].opcode}, table - pc);
    takt_put(&assembler->bytes, cases.table,
             code->instructions[index + 1].pc - takt_switch_table(cases.pc));
    for (uint32_t i = 0; i < cases.target_count; i++) {
        uint32_t target = code->index_at[takt_switch_target_pc(&cases, i)];
        next_jump(jumps, index, target, table + takt_switch_slot(&cases, i))->form = FORM_WIDE;
    }
}

static bool has_wide_form(uint8_t opcode) {
    return opcode == TAKT_OP_GOTO || opcode == TAKT_OP_JSR;
}

void takt_jumps_write(takt_jumps *jumps, uint32_t index) {
    takt_assembler *assembler = jumps->assembler;
    const takt_instruction *instruction = &jumps->code->instructions[index];
    if (instruction->traits & TAKT_SWITCHES) {
        write_switch(jumps, index);
        return;
    }
    uint8_t opcode = instruction->opcode;
    takt_jump *jump =
        next_jump(jumps, index, instruction->target, takt_assembler_pc(assembler) + 1);
    if (opcode >= TAKT_OP_GOTO_W)
        jump->form = FORM_WIDE;
    if (jump->form != FORM_WIDE) {
        takt_emit_u16(assembler, opcode, 0);
        return;
    }
    takt_emit(assembler, has_wide_form(opcode) ? opcode - TAKT_OP_GOTO + TAKT_OP_GOTO_W : opcode);
    takt_put_u32(&assembler->bytes, 0);
}

static takt_aim lengthen(takt_jumps *jumps, takt_jump *jump) {
    if (jump->form != FORM_SHORT)
        return TAKT_AIM_IMPOSSIBLE;
    if (has_wide_form(jumps->code->instructions[jump->source].opcode)) {
        jump->form = FORM_WIDE;
        return TAKT_AIM_AGAIN;
    }
    /* HotSpot refuses a backward jump while an object is unbuilt. */
    const takt_frame *frame = jumps->frames->at[jump->target];
    if (frame && takt_frame_has_unbuilt(frame))
        return TAKT_AIM_IMPOSSIBLE;
    jump->form = jump->target > jump->source ? FORM_RELAY_AT_HEAD : FORM_RELAY_AT_TAIL;
    jumps->has_relays = true;
    return TAKT_AIM_AGAIN;
}

static takt_aim aim(takt_jumps *jumps, takt_jump *jump, const takt_place *places) {
    takt_buffer *bytes = &jumps->assembler->bytes;
    uint32_t from = places[jump->source].start;
    uint32_t to = places[jump->target].label;
    if (jump->form == FORM_WIDE) {
        takt_patch_u32(bytes, jump->operand, to - from);
        return TAKT_AIM_DONE;
    }
    if (jump->form != FORM_SHORT) {
        takt_patch_u32(bytes, jump->relay + 1, to - jump->relay);
        to = jump->relay;
    }
    int64_t offset = (int64_t)to - from;
    if (offset < INT16_MIN || offset > INT16_MAX)
        return lengthen(jumps, jump);
    takt_patch_u16(bytes, jump->operand, to - from);
    return TAKT_AIM_DONE;
}

takt_aim takt_jumps_aim(takt_jumps *jumps, const takt_place *places) {
    takt_aim worst = TAKT_AIM_DONE;
    for (size_t i = 0; i < jumps->count; i++) {
        takt_aim result = aim(jumps, &jumps->items[i], places);
        if (worst < result)
            worst = result;
    }
    return worst;
}
