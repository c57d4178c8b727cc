#include "agent/observe/live/dumps.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utlist.h>

#include "agent/observe/flight/flight.h"

enum {
    PIECE_SIZE = 512 * 1024
};

typedef struct dump {
    takt_client client;
    FILE *file;
    struct dump *next;
} dump;

static dump *dumps;

static dump *dump_of(takt_client client) {
    dump *found;
    LL_SEARCH_SCALAR(dumps, found, client, client);
    return found;
}

void takt_dumps_forget(takt_client client) {
    dump *done = dump_of(client);
    if (!done)
        return;
    LL_DELETE(dumps, done);
    fclose(done->file);
    free(done);
}

static takt_error begin(takt_client client) {
    takt_dumps_forget(client);
    FILE *file = tmpfile();
    dump *fresh = file ? malloc(sizeof *fresh) : NULL;
    if (!fresh) {
        takt_error error = takt_error_system(errno, "the JVM cannot make a temporary file");
        if (file)
            fclose(file);
        return error;
    }
    *fresh = (dump){client, file, dumps};
    dumps = fresh;
    return takt_flight_dump(fileno(file));
}

static takt_error read_piece(const dump *from, uint64_t offset, takt_arena *arena,
                             Takt__Live__Reply *reply) {
    struct stat status;
    if (!from || fstat(fileno(from->file), &status) != 0 || offset >= (uint64_t)status.st_size)
        return takt_error_new("no dump goes on there; a dump begins at 0");
    if (!(reply->data.data = takt_arena_alloc(arena, PIECE_SIZE, 1)))
        return takt_error_no_memory();
    ssize_t size = pread(fileno(from->file), reply->data.data, PIECE_SIZE, (off_t)offset);
    if (size <= 0)
        return takt_error_system(errno, "the JVM cannot read its dump");
    reply->data.len = (size_t)size;
    reply->more = (uint64_t)status.st_size - offset - reply->data.len;
    return TAKT_OK;
}

takt_error takt_dumps_answer(takt_client client, uint64_t offset, takt_arena *arena,
                             Takt__Live__Reply *reply) {
    takt_error error = offset ? TAKT_OK : begin(client);
    if (!error)
        error = read_piece(dump_of(client), offset, arena, reply);
    if (error || !reply->more)
        takt_dumps_forget(client);
    return error;
}
