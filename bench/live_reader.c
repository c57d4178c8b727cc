/* A client that takes every event of a live channel and does nothing with it.
 * Usage: live_reader SOCKET. Prints how many events came, and how many it missed. */
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "ipc/live_client.h"

enum {
    TRIES = 6000,
    NS_BETWEEN_TRIES = 10000000
};

static takt_error await_socket(const char *path, takt_live_client **client) {
    takt_error error = takt_live_client_connect(path, client);
    for (int tries = 1; error && tries < TRIES; tries++) {
        takt_error_free(error);
        nanosleep(&(struct timespec){.tv_nsec = NS_BETWEEN_TRIES}, NULL);
        error = takt_live_client_connect(path, client);
    }
    return error;
}

int main(int count, char **arguments) {
    takt_live_client *client = NULL;
    takt_error error = count == 2 ? await_socket(arguments[1], &client)
                                  : takt_error_new("usage: live_reader SOCKET");
    uint64_t events = 0, missed = 0;
    for (const Takt__Live__Event *event = NULL;
         !error && (!event || event->what_case != TAKT__LIVE__EVENT__WHAT_END); events++) {
        error = takt_live_client_receive(client, -1, &event);
        if (event && event->what_case == TAKT__LIVE__EVENT__WHAT_MISSED)
            missed += event->missed;
    }
    takt_live_client_free(client);
    if (error)
        fprintf(stderr, "%s\n", takt_error_text(error));
    else
        printf("%" PRIu64 " %" PRIu64 "\n", events, missed);
    return error != TAKT_OK;
}
