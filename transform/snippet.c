#include "transform/snippet.h"

#include <stdlib.h>
#include <string.h>

#include "transform/opcodes.h"
#include "transform/reader.h"

static const char separators[] = "|\n";
static const char spaces[] = " \t";

/* Constants that depend on where the snippet is put. */
static const struct {
    const char *name;
    takt_operand operand;
    int32_t slots;
} placeholders[] = {
    {"ldc_class_name", TAKT_OPERAND_OWN_NAME, 1},
    {"ldc_class_hash", TAKT_OPERAND_OWN_HASH, 2},
    {"ldc_field_hash", TAKT_OPERAND_FIELD_HASH, 1},
    {"ldc_site", TAKT_OPERAND_SITE, 1},
};

static int find_opcode(const char *name) {
    for (int opcode = 0; takt_opcodes[opcode].name; opcode++) {
        if (takt_opcodes[opcode].name[0] == name[0] && strcmp(takt_opcodes[opcode].name, name) == 0)
            return opcode;
    }
    return -1;
}

static takt_error parse_number(const char *word, long least, long most, int32_t *out) {
    char *end = NULL;
    long value = strtol(word, &end, 0);
    if (end == word || *end || value < least || value > most)
        return takt_error_new("a number from %ld to %ld is needed", least, most);
    *out = (int32_t)value;
    return TAKT_OK;
}

static const char *owner_named(const char *name) {
    return strcmp(name, "this") == 0 ? NULL : name;
}

/* Splits `owner.name` and what follows, which begins with `mark`. */
static takt_error parse_member(takt_operation *operation, char *word, char mark,
                               takt_arena *arena) {
    char *dot = strchr(word, '.');
    char *rest = dot ? strchr(dot, mark) : NULL;
    if (!rest || dot == word || rest == dot + 1)
        return takt_error_new("%s is needed",
                              mark == ':' ? "owner.name:descriptor" : "owner.name(descriptor)");
    *dot = 0;
    operation->owner = owner_named(word);
    operation->name = takt_arena_text(arena, dot + 1, (size_t)(rest - dot - 1));
    operation->descriptor = mark == ':' ? rest + 1 : rest;
    return operation->name ? TAKT_OK : takt_error_no_memory();
}

static takt_error measure_field(takt_operation *operation, int32_t *effect) {
    takt_bytes type = takt_bytes_of(operation->descriptor);
    if (type.size == 0 || takt_type_length(type, 0) != type.size)
        return takt_error_new("the descriptor is malformed");
    int32_t slots = (int32_t)takt_kind_slots(takt_kind_of(type.data[0]));
    bool gets = operation->opcode == TAKT_OP_GETSTATIC || operation->opcode == TAKT_OP_GETFIELD;
    *effect = (gets ? slots : -slots) - (operation->opcode >= TAKT_OP_GETFIELD);
    return TAKT_OK;
}

static takt_error measure_call(takt_operation *operation, int32_t *effect) {
    takt_signature signature;
    if (!takt_signature_read(takt_bytes_of(operation->descriptor), &signature))
        return takt_error_new("the descriptor is malformed");
    operation->on_interface |= operation->opcode == TAKT_OP_INVOKEINTERFACE;
    operation->number =
        (int32_t)signature.argument_slots + (operation->opcode != TAKT_OP_INVOKESTATIC);
    *effect = (int32_t)takt_kind_slots(signature.result) - operation->number;
    return TAKT_OK;
}

static takt_error parse_reference(takt_operation *operation, char *word, takt_arena *arena,
                                  int32_t *effect) {
    static const char prefix[] = "interface ";
    bool is_field = operation->opcode <= TAKT_OP_PUTFIELD;
    operation->operand = is_field ? TAKT_OPERAND_FIELD : TAKT_OPERAND_METHOD;
    operation->on_interface = !is_field && strncmp(word, prefix, strlen(prefix)) == 0;
    if (operation->on_interface)
        word += strlen(prefix);
    takt_error error = parse_member(operation, word, is_field ? ':' : '(', arena);
    if (error)
        return error;
    return is_field ? measure_field(operation, effect) : measure_call(operation, effect);
}

static bool takes_class(uint8_t opcode) {
    return opcode == TAKT_OP_NEW || opcode == TAKT_OP_ANEWARRAY || opcode == TAKT_OP_CHECKCAST ||
           opcode == TAKT_OP_INSTANCEOF;
}

static takt_error parse_operand(takt_operation *operation, char *word, takt_arena *arena,
                                int32_t *effect) {
    uint8_t opcode = operation->opcode;
    if (opcode >= TAKT_OP_GETSTATIC && opcode <= TAKT_OP_INVOKEINTERFACE)
        return parse_reference(operation, word, arena, effect);
    if (opcode >= TAKT_OP_BIPUSH && opcode <= TAKT_OP_LDC) {
        operation->operand = TAKT_OPERAND_INT;
        return parse_number(word, INT32_MIN, INT32_MAX, &operation->number);
    }
    if (opcode >= TAKT_OP_ILOAD && opcode <= TAKT_OP_ALOAD) {
        operation->operand = TAKT_OPERAND_LOCAL;
        return parse_number(word, 0, UINT16_MAX, &operation->number);
    }
    if (takes_class(opcode)) {
        operation->operand = TAKT_OPERAND_CLASS;
        operation->owner = owner_named(word);
        return *word ? TAKT_OK : takt_error_new("a class is needed");
    }
    if (takt_opcodes[opcode].size != 1 || (takt_opcodes[opcode].traits & TAKT_STORES) ||
        opcode == TAKT_OP_MONITORENTER || opcode == TAKT_OP_MONITOREXIT)
        return takt_error_new("a snippet may not use this instruction");
    if (opcode >= TAKT_OP_ILOAD_0 && opcode <= TAKT_OP_ALOAD_3)
        *operation = (takt_operation){.opcode = TAKT_OP_ILOAD + (opcode - TAKT_OP_ILOAD_0) / 4,
                                      .operand = TAKT_OPERAND_LOCAL,
                                      .number = (opcode - TAKT_OP_ILOAD_0) % 4};
    return *word ? takt_error_new("it takes no operand") : TAKT_OK;
}

/* `line` has no space at either end, and is cut up in place. */
static takt_error parse_operation(takt_operation *operation, char *line, takt_arena *arena,
                                  int32_t *effect) {
    for (size_t i = 0; i < TAKT_COUNT(placeholders); i++) {
        if (strcmp(line, placeholders[i].name) == 0) {
            operation->operand = placeholders[i].operand;
            *effect = placeholders[i].slots;
            return TAKT_OK;
        }
    }
    char *gap = line + strcspn(line, spaces);
    char *word = gap + strspn(gap, spaces);
    *gap = 0;
    int opcode = find_opcode(line);
    if (opcode < 0)
        return takt_error_new("there is no such instruction");
    operation->opcode = (uint8_t)opcode;
    *effect = (int32_t)takt_opcodes[opcode].effect;
    return parse_operand(operation, word, arena, effect);
}

static takt_error add_operation(takt_snippet *snippet, takt_operation *operation, const char *text,
                                size_t length, takt_arena *arena) {
    char *line = takt_arena_text(arena, text, length);
    if (!line)
        return takt_error_no_memory();
    int32_t effect = 0;
    takt_error error = snippet->ends ? takt_error_new("it follows a return or a throw")
                                     : parse_operation(operation, line, arena, &effect);
    snippet->count++;
    snippet->ends = takt_opcodes[operation->opcode].traits & TAKT_ENDS;
    snippet->names_field |= operation->operand == TAKT_OPERAND_FIELD_HASH;
    snippet->effect += effect;
    if (snippet->peak < snippet->effect)
        snippet->peak = snippet->effect;
    return takt_error_wrap(error, "`%.*s`", (int)length, text);
}

takt_error takt_snippet_parse(takt_snippet *snippet, const char *text, takt_arena *arena) {
    *snippet = (takt_snippet){0};
    if (!text)
        return TAKT_OK;
    size_t most = 1;
    for (const char *at = text; (at = strpbrk(at, separators)) != NULL; at++)
        most++;
    takt_operation *operations = takt_arena_alloc(arena, most, sizeof *operations);
    if (!operations)
        return takt_error_no_memory();
    snippet->operations = operations;
    takt_error error = TAKT_OK;
    while (*text && !error) {
        text += strspn(text, spaces);
        size_t whole = strcspn(text, separators);
        size_t length = whole;
        while (length && strchr(spaces, text[length - 1]))
            length--;
        if (length)
            error = add_operation(snippet, &operations[snippet->count], text, length, arena);
        text += whole + (text[whole] != 0);
    }
    return error;
}

takt_error takt_snippet_expect(const takt_snippet *snippet, int32_t effect) {
    if (snippet->ends)
        return takt_error_new("only an added method may return or throw");
    if (snippet->effect != effect)
        return takt_error_new("it must change the stack by %d slots, not %d", effect,
                              snippet->effect);
    return TAKT_OK;
}
