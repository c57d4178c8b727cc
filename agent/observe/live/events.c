/* Puts events into the backlogs of the clients that want them, and have room. */
#include <string.h>

#include "agent/observe/live/clients.h"
#include "base/text.h"
#include "ipc/rows.h"

void takt_connection_own_up(takt_connection *connection) {
    if (!connection->missed)
        return;
    Takt__Live__Event event = TAKT__LIVE__EVENT__INIT;
    event.what_case = TAKT__LIVE__EVENT__WHAT_MISSED;
    event.missed = connection->missed;
    takt_live_frame_append(&connection->backlog, &event.base);
    connection->missed = 0;
}

void takt_connection_add(takt_connection *connection, const Takt__Live__Event *event) {
    takt_connection_own_up(connection);
    takt_live_frame_append(&connection->backlog, &event->base);
}

static bool is_listening(const takt_connection *connection, uint32_t topic) {
    return connection->socket >= 0 && !connection->is_ending &&
           (connection->topics & topic) == topic;
}

/* Counts the event as missed if there is none. */
static bool finds_room(takt_channel *channel, takt_connection *connection, uint32_t topic) {
    while (is_listening(connection, topic) && connection->client == channel->driver &&
           takt_backlog_of(connection) >= TAKT_FULL_BACKLOG)
        pthread_cond_wait(&channel->taken, &channel->lock.mutex);
    if (!is_listening(connection, topic))
        return false;
    if (connection->missed || takt_backlog_of(connection) >= TAKT_FULL_BACKLOG) {
        connection->missed++;
        return false;
    }
    /* Waking the thread for each event would cost more than a turn. */
    if (!takt_backlog_of(connection) && !channel->is_gathering)
        takt_channel_ring(channel);
    return true;
}

bool takt_channel_has_clients(takt_channel *channel) {
    return channel->has_clients;
}

bool takt_channel_is_wanted(takt_channel *channel, uint32_t topic) {
    return atomic_load_explicit(&channel->topics, memory_order_relaxed) & topic;
}

void takt_channel_send(takt_channel *channel, uint32_t topic, const Takt__Live__Event *event) {
    takt_acquire(&channel->lock);
    TAKT_EACH_CONNECTION(channel) {
        if (finds_room(channel, connection, topic))
            takt_connection_add(connection, event);
    }
    takt_release(&channel->lock);
}

void takt_channel_set_paused(takt_channel *channel, Takt__Live__Paused *paused) {
    Takt__Live__Event event = TAKT__LIVE__EVENT__INIT;
    event.what_case = TAKT__LIVE__EVENT__WHAT_PAUSED;
    event.paused = paused;
    takt_acquire(&channel->lock);
    channel->paused.size = 0;
    if (paused && !channel->is_closing) {
        takt_live_frame_append(&channel->paused, &event.base);
        /* One that reads nothing must not cost memory for each pause. */
        TAKT_EACH_CONNECTION(channel) {
            if (is_listening(connection, 0) &&
                takt_backlog_of(connection) < 4 * (size_t)TAKT_FULL_BACKLOG)
                takt_connection_add(connection, &event);
            else
                connection->missed++;
        }
        takt_channel_ring(channel);
    }
    takt_release(&channel->lock);
}

static void add_names(const takt_channel *channel, takt_connection *connection, takt_name last) {
    while (connection->names_sent < last) {
        Takt__Live__Name name = TAKT__LIVE__NAME__INIT;
        takt_buffer text = {0};
        name.number = ++connection->names_sent;
        takt_text_append_utf8(&text, channel->settings.name_text(name.number));
        name.text = (char *)takt_buffer_text(&text);
        Takt__Live__Event event = TAKT__LIVE__EVENT__INIT;
        event.what_case = TAKT__LIVE__EVENT__WHAT_NAME;
        event.name = &name;
        takt_connection_add(connection, &event);
        takt_buffer_free(&text);
    }
}

char **takt_connection_take_shapes(const takt_channel *channel, takt_connection *connection,
                                   takt_buffer *list, size_t *count) {
    const char *(*text_of)(uint32_t) = channel->settings.shape_text;
    const char *text;
    for (uint32_t number = connection->shapes_sent + 1; text_of && (text = text_of(number));
         number++)
        takt_buffer_append(list, &text, sizeof text);
    *count = list->size / sizeof text;
    connection->shapes_sent += (uint32_t)*count;
    return (char **)list->data;
}

static uint32_t topic_of(takt_detail_kind kind) {
    static const uint32_t topics[] = {
        [TAKT_DETAIL_STATE] = TAKT__LIVE__TOPIC__STATES,
        [TAKT_DETAIL_CONTENTS] = TAKT__LIVE__TOPIC__CONTENTS,
        [TAKT_DETAIL_SITE] = TAKT__LIVE__TOPIC__SITES,
        [TAKT_DETAIL_PRINTED] = TAKT__LIVE__TOPIC__PRINTED,
    };
    return (size_t)kind < TAKT_COUNT(topics) ? topics[kind] : TAKT__LIVE__TOPIC__STEPS;
}

uint32_t takt_detail_kinds_in(uint32_t topics) {
    uint32_t kinds = 0;
    for (takt_detail_kind kind = 0; kind <= TAKT_DETAIL_PRINTED; kind++)
        kinds |= (uint32_t)(topics & TAKT__LIVE__TOPIC__STEPS && topics & topic_of(kind)) << kind;
    return kinds;
}

/* protobuf-c wants arrays of pointers. All of them live in the channel's `rows`. */
static bool fill_rows(takt_channel *channel, const takt_step *step, uint32_t topics,
                      Takt__Live__Step *out) {
    channel->rows.size = 0;
    Takt__Live__Effect *effects = takt_buffer_extend(
        &channel->rows, step->effect_count * (sizeof(Takt__Live__Effect) + sizeof(void *)) +
                            step->detail_count * (sizeof(Takt__Live__Detail) + sizeof(void *)) + 1);
    if (!effects)
        return false;
    Takt__Live__Detail *details = (Takt__Live__Detail *)(effects + step->effect_count);
    out->effects = (Takt__Live__Effect **)(details + step->detail_count);
    out->details = (Takt__Live__Detail **)(out->effects + step->effect_count);
    for (const takt_effect *effect = step->effects; out->n_effects < step->effect_count; effect++) {
        *effects = (Takt__Live__Effect)TAKT__LIVE__EFFECT__INIT;
        effects->kind = effect->kind;
        effects->name = effect->name;
        effects->target = effect->target;
        out->effects[out->n_effects++] = effects++;
    }
    for (uint32_t i = 0; i < step->detail_count; i++) {
        if (!(topics & topic_of(step->details[i].kind)))
            continue;
        *details = (Takt__Live__Detail)TAKT__LIVE__DETAIL__INIT;
        details->kind = step->details[i].kind;
        details->effect = step->details[i].effect;
        details->text = (char *)step->details[i].text;
        out->details[out->n_details++] = details++;
    }
    return true;
}

static void add_step(takt_channel *channel, takt_connection *connection, const takt_step *step,
                     uint64_t turn) {
    Takt__Live__Step row = TAKT__LIVE__STEP__INIT;
    row.turn = turn;
    row.kind = step->kind;
    row.ending = step->ending;
    row.name = step->name;
    row.unwrapped = step->unwrapped;
    row.owner = step->owner;
    row.sender = step->sender;
    row.ordinal = step->ordinal;
    row.time_ns = step->time_ns;
    row.cost = step->cost;
    row.stops = step->stops;
    row.follows = step->follows;
    row.flushed = step->flushed;
    row.bounces = step->bounces;
    row.is_lost = step->is_lost;
    if (!fill_rows(channel, step, connection->topics, &row)) {
        takt_buffer_free(&channel->rows);
        connection->missed++;
        return;
    }
    add_names(channel, connection, step->name);
    add_names(channel, connection, step->unwrapped);
    for (uint32_t i = 0; i < step->effect_count; i++)
        add_names(channel, connection, step->effects[i].name);
    Takt__Live__Event event = TAKT__LIVE__EVENT__INIT;
    event.what_case = TAKT__LIVE__EVENT__WHAT_STEP;
    event.step = &row;
    takt_buffer shapes = {0};
    if (row.n_details)
        row.shapes = takt_connection_take_shapes(channel, connection, &shapes, &row.n_shapes);
    takt_arena arena = {0};
    Takt__Pb__Fault fault;
    if (step->fault) {
        fault = takt_fault_row(step->fault, &arena);
        row.fault = &fault;
    }
    takt_connection_add(connection, &event);
    takt_arena_free(&arena);
    takt_buffer_free(&shapes);
}

void takt_channel_send_step(takt_channel *channel, const takt_step *step, uint64_t turn) {
    if (turn)
        atomic_store_explicit(&channel->turns, turn, memory_order_relaxed);
    if (step->kind == TAKT_STEP_INITIALISER ||
        !takt_channel_is_wanted(channel, TAKT__LIVE__TOPIC__STEPS))
        return;
    takt_acquire(&channel->lock);
    TAKT_EACH_CONNECTION(channel) {
        if (finds_room(channel, connection, TAKT__LIVE__TOPIC__STEPS))
            add_step(channel, connection, step, turn);
    }
    takt_release(&channel->lock);
}
