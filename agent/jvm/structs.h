/* The tables of its own structures that HotSpot exports for debuggers. Threads: any. */
#ifndef TAKT_AGENT_JVM_STRUCTS_H
#define TAKT_AGENT_JVM_STRUCTS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct takt_struct_field {
    const char *type; /* may be NULL */
    uint64_t offset;  /* of an instance's field */
    void *address;    /* of a static one */
} takt_struct_field;

/* False if the table or the field cannot be found. */
bool takt_struct_find(const char *type, const char *name, takt_struct_field *field);

/* 0 if the table or the type cannot be found. */
uint64_t takt_struct_size(const char *type);

/* The pointer that is stored `offset` bytes into a structure. */
char *takt_struct_pointer(const void *structure, uint64_t offset);

#endif
