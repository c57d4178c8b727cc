/* Stack map frames (JVMS 4.7.4): read in full, and written again with takt's locals appended.
 *
 * Every frame written is a copy of one that the method had, or holds only its arguments and
 * takt's own locals. So no types are ever merged, and no other class is ever consulted.
 * Memory: all lives in the arena given to takt_frames_read. */
#ifndef TAKT_TRANSFORM_FRAMES_H
#define TAKT_TRANSFORM_FRAMES_H

#include "transform/code.h"

typedef enum takt_type_tag {
    TAKT_TYPE_TOP,
    TAKT_TYPE_INT,
    TAKT_TYPE_FLOAT,
    TAKT_TYPE_DOUBLE,
    TAKT_TYPE_LONG,
    TAKT_TYPE_NULL,
    TAKT_TYPE_UNBUILT_THIS,
    /* `detail` is the pool index of the class. */
    TAKT_TYPE_OBJECT,
    /* `detail` is the index of the `new` instruction. */
    TAKT_TYPE_UNBUILT,
    /* An object that the pool may not name yet: `detail` is its offset in the descriptor. */
    TAKT_TYPE_ARGUMENT,
} takt_type_tag;

typedef struct takt_type {
    uint16_t tag;
    uint16_t detail;
} takt_type;

/* A long or a double is one item, though it fills two slots. */
typedef struct takt_types {
    const takt_type *items;
    uint32_t count;
} takt_types;

typedef struct takt_frame {
    takt_types locals;
    takt_types stack;
} takt_frame;

typedef struct takt_frames {
    /* Whether the class's version has stack maps at all. */
    bool in_use;
    /* The pool index of the attribute's name, if the method had one. */
    uint16_t name;
    takt_frame entry;
    /* For each instruction, its frame or NULL. */
    const takt_frame **at;
} takt_frames;

enum {
    TAKT_ALL_ADDED = INT32_MAX
};

/* A frame of the new code. */
typedef struct takt_placed_frame {
    const takt_frame *frame;
    uint32_t pc;
    /* How many of takt's locals are set there, or TAKT_ALL_ADDED. */
    uint32_t added_count;
} takt_placed_frame;

/* Where an old instruction went. */
typedef struct takt_place {
    /* Exception ranges begin and end here. */
    uint32_t boundary;
    /* Jumps land here, ahead of whatever was inserted before the instruction. */
    uint32_t label;
    /* The instruction itself. */
    uint32_t start;
} takt_place;

typedef struct takt_new_frames {
    const takt_placed_frame *placed;
    size_t count;
    /* takt's locals, which follow the method's `max_locals`. */
    takt_types added;
    const takt_place *places;
} takt_new_frames;

static inline uint32_t takt_type_slots(takt_type type) {
    return type.tag == TAKT_TYPE_LONG || type.tag == TAKT_TYPE_DOUBLE ? 2 : 1;
}

takt_type takt_type_of_kind(takt_kind kind, uint16_t descriptor_offset);
takt_kind takt_kind_of_type(takt_type type);

/* Whether the frame holds an object whose constructor has not run. */
bool takt_frame_has_unbuilt(const takt_frame *frame);

takt_error takt_frames_read(takt_frames *frames, const takt_code *code, takt_arena *arena);

/* Writes a whole StackMapTable attribute. Lack of memory fails `out`. */
void takt_frames_write(const takt_frames *old, const takt_code *code, const takt_new_frames *frames,
                       takt_arena *arena, takt_buffer *out);

#endif
