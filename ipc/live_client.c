#include "ipc/live_client.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "ipc/live_frame.h"
#include "ipc/rows.h"

struct takt_live_client {
    int socket;
    uint64_t commands;
    takt_live_inbox inbox;
    takt_arena event;
    takt_buffer names; /* of texts, from name 1 on */
    takt_arena texts;
};

takt_error takt_live_client_connect(const char *path, takt_live_client **out) {
    takt_live_client *client = calloc(1, sizeof *client);
    *out = NULL;
    if (!client)
        return takt_error_no_memory();
    struct sockaddr_un address;
    int folder;
    takt_error error = takt_live_address(path, &address, &folder);
    client->socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (!error && (client->socket < 0 ||
                   connect(client->socket, (struct sockaddr *)&address, sizeof address) != 0))
        error = takt_error_system(errno, "cannot connect to %s", path);
    if (folder >= 0)
        close(folder);
    if (error)
        takt_live_client_free(client);
    else
        *out = client;
    return error;
}

void takt_live_client_free(takt_live_client *client) {
    if (!client)
        return;
    if (client->socket >= 0)
        close(client->socket);
    takt_buffer_free(&client->inbox.bytes);
    takt_arena_free(&client->event);
    takt_buffer_free(&client->names);
    takt_arena_free(&client->texts);
    free(client);
}

int takt_live_client_socket(const takt_live_client *client) {
    return client->socket;
}

takt_error takt_live_client_send(takt_live_client *client, Takt__Live__Command *command) {
    command->id = ++client->commands;
    takt_buffer frame = {0};
    takt_live_frame_append(&frame, &command->base);
    takt_error error = frame.failed ? takt_error_no_memory() : TAKT_OK;
    for (size_t sent = 0; !error && sent < frame.size;) {
        ssize_t count = send(client->socket, frame.data + sent, frame.size - sent, MSG_NOSIGNAL);
        if (count >= 0)
            sent += (size_t)count;
        else if (errno != EINTR)
            error = takt_error_system(errno, "the program has gone");
    }
    takt_buffer_free(&frame);
    return error;
}

static size_t count_names(const takt_live_client *client) {
    return client->names.size / sizeof(const char *);
}

static takt_error keep_name(takt_live_client *client, const Takt__Live__Name *name) {
    if (name->number != count_names(client) + 1)
        return takt_error_new("the program sent name %u out of order", name->number);
    const char *text = takt_arena_text(&client->texts, name->text, strlen(name->text));
    if (text)
        takt_buffer_append(&client->names, &text, sizeof text);
    return !text || client->names.failed ? takt_error_no_memory() : TAKT_OK;
}

static takt_error take_event(takt_live_client *client, const Takt__Live__Event **event) {
    for (;;) {
        takt_arena_reset(&client->event);
        void *message;
        takt_error error = takt_live_inbox_take(&client->inbox, &takt__live__event__descriptor,
                                                TAKT_LARGEST_EVENT, &client->event, &message);
        const Takt__Live__Event *taken = message;
        if (!taken || taken->what_case != TAKT__LIVE__EVENT__WHAT_NAME) {
            *event = taken;
            return error;
        }
        if ((error = keep_name(client, taken->name)))
            return error;
    }
}

takt_error takt_live_client_receive(takt_live_client *client, int timeout_ms,
                                    const Takt__Live__Event **event) {
    *event = NULL;
    for (;;) {
        takt_error error = take_event(client, event);
        struct pollfd readable = {.fd = client->socket, .events = POLLIN};
        if (error || *event || poll(&readable, 1, timeout_ms) <= 0)
            return error;
        ssize_t count = takt_live_inbox_fill(&client->inbox, client->socket);
        if (count == 0)
            return takt_error_new("the program has gone");
        if (count < 0 && errno != EAGAIN && errno != EINTR)
            return takt_error_system(errno, "the program has gone");
    }
}

const char *takt_live_client_name(const takt_live_client *client, takt_name name) {
    return name && name <= count_names(client) ? ((const char **)client->names.data)[name - 1] : "";
}

const takt_step *takt_live_client_step(takt_live_client *client, const Takt__Live__Step *event) {
    takt_step *step = takt_arena_alloc(&client->event, 1, sizeof *step);
    takt_effect *effects = takt_arena_alloc(&client->event, event->n_effects + 1, sizeof *effects);
    takt_detail *details = takt_arena_alloc(&client->event, event->n_details + 1, sizeof *details);
    takt_fault *fault =
        event->kind == TAKT_STEP_FAULT ? takt_arena_alloc(&client->event, 1, sizeof *fault) : NULL;
    if (!step || !effects || !details || (event->kind == TAKT_STEP_FAULT && !fault))
        return NULL;
    for (size_t i = 0; i < event->n_effects; i++) {
        const Takt__Live__Effect *effect = event->effects[i];
        effects[i] = (takt_effect){(takt_effect_kind)effect->kind, effect->name, effect->target};
    }
    for (size_t i = 0; i < event->n_details; i++) {
        const Takt__Live__Detail *detail = event->details[i];
        details[i] = (takt_detail){(takt_detail_kind)detail->kind, detail->effect, detail->text};
    }
    if (fault && event->fault)
        *fault = takt_fault_of_row(event->fault);
    *step = (takt_step){.kind = (takt_step_kind)event->kind,
                        .ending = (takt_ending)event->ending,
                        .follows = event->follows,
                        .stops = event->stops,
                        .bounces = event->bounces,
                        .is_lost = event->is_lost,
                        .name = event->name,
                        .unwrapped = event->unwrapped,
                        .owner = event->owner,
                        .sender = event->sender,
                        .ordinal = event->ordinal,
                        .time_ns = event->time_ns,
                        .cost = event->cost,
                        .flushed = event->flushed,
                        .effect_count = (uint32_t)event->n_effects,
                        .effects = effects,
                        .detail_count = (uint32_t)event->n_details,
                        .details = details,
                        .fault = fault};
    return step;
}
