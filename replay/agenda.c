#include "replay/agenda.h"

static size_t count(const takt_agenda *agenda) {
    return agenda->heap.size / sizeof(takt_alarm *);
}

static takt_alarm *at(const takt_agenda *agenda, size_t position) {
    return ((takt_alarm **)agenda->heap.data)[position - 1];
}

static void put(takt_agenda *agenda, size_t position, takt_alarm *alarm) {
    ((takt_alarm **)agenda->heap.data)[position - 1] = alarm;
    alarm->position = position;
}

static bool precedes(const takt_alarm *one, const takt_alarm *other) {
    if (one->deadline_ns != other->deadline_ns)
        return one->deadline_ns < other->deadline_ns;
    return one->order < other->order;
}

/* Fills the hole at `position` with `alarm`, moving it up or down the heap as needed. */
static void sift(takt_agenda *agenda, size_t position, takt_alarm *alarm) {
    for (; position > 1 && precedes(alarm, at(agenda, position / 2)); position /= 2)
        put(agenda, position, at(agenda, position / 2));
    while (position * 2 <= count(agenda)) {
        size_t child = position * 2;
        if (child < count(agenda) && precedes(at(agenda, child + 1), at(agenda, child)))
            child++;
        if (!precedes(at(agenda, child), alarm))
            break;
        put(agenda, position, at(agenda, child));
        position = child;
    }
    put(agenda, position, alarm);
}

bool takt_agenda_add(takt_agenda *agenda, takt_alarm *alarm) {
    if (!takt_buffer_extend(&agenda->heap, sizeof(takt_alarm *)))
        return false;
    alarm->order = agenda->added++;
    sift(agenda, count(agenda), alarm);
    return true;
}

void takt_agenda_remove(takt_agenda *agenda, takt_alarm *alarm) {
    if (!alarm->position)
        return;
    takt_alarm *last = at(agenda, count(agenda));
    agenda->heap.size -= sizeof(takt_alarm *);
    if (last != alarm)
        sift(agenda, alarm->position, last);
    alarm->position = 0;
}

takt_alarm *takt_agenda_first(const takt_agenda *agenda) {
    return count(agenda) ? at(agenda, 1) : NULL;
}

size_t takt_agenda_count(const takt_agenda *agenda) {
    return count(agenda);
}

takt_alarm *takt_agenda_at(const takt_agenda *agenda, size_t index) {
    return at(agenda, index + 1);
}

void takt_agenda_free(takt_agenda *agenda) {
    takt_buffer_free(&agenda->heap);
}
