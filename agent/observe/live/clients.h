/* The channel's insides, shared by its thread (channel.c) and by those who send (events.c). */
#ifndef TAKT_AGENT_OBSERVE_LIVE_CLIENTS_H
#define TAKT_AGENT_OBSERVE_LIVE_CLIENTS_H

#include <pthread.h>
#include <stdatomic.h>

#include "agent/observe/live/channel.h"
#include "base/lock.h"
#include "ipc/live_frame.h"

enum {
    TAKT_MOST_CLIENTS = 16,
    /* A client with this much unsent misses events, until half of it has gone. */
    TAKT_FULL_BACKLOG = 8 << 20,
};

typedef struct takt_connection {
    takt_client client; /* 0 while the slot is free */
    int socket;         /* -1 once it has left */
    uint32_t topics;
    takt_live_inbox inbox;
    Takt__Live__Command command;
    bool has_command;
    bool awaits_reply;
    bool is_mute;   /* it will send no more, but may still read */
    bool is_ending; /* it is parted from once its backlog has gone */

    takt_buffer backlog;
    size_t sent;
    takt_name names_sent;
    uint32_t shapes_sent;
    uint64_t missed;
} takt_connection;

struct takt_channel {
    takt_channel_settings settings;
    int bell; /* wakes the thread */
    pthread_t thread;
    atomic_uint topics;
    atomic_bool has_clients;

    takt_lock lock;       /* guards the rest */
    pthread_cond_t asked; /* there is a request */
    pthread_cond_t taken; /* a backlog has shrunk */
    takt_connection connections[TAKT_MOST_CLIENTS];
    takt_client clients;
    takt_client driver;
    takt_buffer paused; /* a frame, or empty */
    takt_buffer rows;   /* room for a step's effects and details */
    atomic_uint_fast64_t turns;
    bool has_rung;
    bool is_gathering; /* the thread has just sent something, and will look again in a moment */
    bool is_closing;
};

/* Declares `connection`. */
#define TAKT_EACH_CONNECTION(channel)                                                              \
    for (takt_connection *connection = (channel)->connections;                                     \
         connection < (channel)->connections + TAKT_MOST_CLIENTS; connection++)                    \
        if (connection->client)

static inline size_t takt_backlog_of(const takt_connection *connection) {
    return connection->backlog.size - connection->sent;
}

/* These need the lock. */
void takt_channel_ring(takt_channel *channel);
/* Adds an event that must not be missed, after the count of those that were. */
void takt_connection_add(takt_connection *connection, const Takt__Live__Event *event);
/* The shapes that it has not had, which then count as sent. The caller frees `list`. */
char **takt_connection_take_shapes(const takt_channel *channel, takt_connection *connection,
                                   takt_buffer *list, size_t *count);
void takt_connection_own_up(takt_connection *connection);

#endif
