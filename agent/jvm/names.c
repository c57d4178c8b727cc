/* The table of names. class_names.c has the rest of names.h. */
#include "agent/jvm/names.h"

#include <stdlib.h>
#include <string.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "base/arena.h"
#include "base/lock.h"
#include "base/random.h"
#include "ipc/trace_writer.h"

/* Pages never move, so whoever holds a number reads its entry without the lock. */
enum {
    PAGE_SIZE = 1024,
    PAGE_COUNT = 4096
};

typedef struct entry {
    const char *text;
    uint64_t hash;
    takt_name name;
    UT_hash_handle hh;
} entry;

static struct {
    takt_lock lock;
    takt_arena arena;
    entry *by_text;
    entry *pages[PAGE_COUNT];
    takt_name last;
    takt_trace_writer *mirror;
} table = {.lock = TAKT_LOCK(NAMES)};

static entry *entry_of(takt_name name) {
    return &table.pages[name / PAGE_SIZE][name % PAGE_SIZE];
}

static entry *add(const char *text, size_t length) {
    takt_name name = table.last + 1;
    if (name / PAGE_SIZE == PAGE_COUNT)
        return NULL;
    entry **page = &table.pages[name / PAGE_SIZE];
    if (!*page)
        *page = takt_arena_alloc(&table.arena, PAGE_SIZE, sizeof(entry));
    const char *copy = takt_arena_text(&table.arena, text, length);
    if (!*page || !copy)
        return NULL;
    entry *added = entry_of(name);
    *added = (entry){.text = copy, .hash = takt_hash_text(text, length), .name = name};
    HASH_ADD_KEYPTR(hh, table.by_text, copy, length, added);
    if (!added->hh.tbl)
        return NULL;
    table.last = name;
    takt_trace_writer_name(table.mirror, text, length);
    return added;
}

takt_name takt_name_of(const char *text) {
    size_t length = strlen(text);
    if (length == 0)
        return 0;
    takt_acquire(&table.lock);
    entry *found;
    HASH_FIND(hh, table.by_text, text, length, found);
    if (!found)
        found = add(text, length);
    takt_release(&table.lock);
    return found ? found->name : 0;
}

const char *takt_name_text(takt_name name) {
    return name ? entry_of(name)->text : "";
}

uint64_t takt_name_hash(takt_name name) {
    return name ? entry_of(name)->hash : 0;
}

void takt_names_mirror(takt_trace_writer *writer) {
    takt_acquire(&table.lock);
    table.mirror = writer;
    for (takt_name name = 1; name <= table.last; name++)
        takt_trace_writer_name(writer, takt_name_text(name), strlen(takt_name_text(name)));
    takt_release(&table.lock);
}
