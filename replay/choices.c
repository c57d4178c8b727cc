#include "replay/choices.h"

#include <utlist.h>

static takt_choice **slots(const takt_choices *choices) {
    return (takt_choice **)choices->slots.data;
}

size_t takt_choices_count(const takt_choices *choices) {
    return choices->slots.size / sizeof(takt_choice *);
}

takt_choice *takt_choices_at(const takt_choices *choices, size_t index) {
    return slots(choices)[index];
}

bool takt_choices_add(takt_choices *choices, takt_choice *choice, uint64_t age) {
    size_t index = takt_choices_count(choices);
    if (!takt_buffer_extend(&choices->slots, sizeof(takt_choice *)))
        return false;
    slots(choices)[index] = choice;
    choice->set = choices;
    choice->index = index;
    choice->age = age;
    DL_APPEND(choices->oldest, choice);
    return true;
}

void takt_choice_withdraw(takt_choice *choice) {
    takt_choices *choices = choice->set;
    if (!choices)
        return;
    takt_choice *last = slots(choices)[takt_choices_count(choices) - 1];
    slots(choices)[choice->index] = last;
    last->index = choice->index;
    choices->slots.size -= sizeof(takt_choice *);
    DL_DELETE(choices->oldest, choice);
    choice->set = NULL;
}

void takt_choices_free(takt_choices *choices) {
    takt_buffer_free(&choices->slots);
    choices->oldest = NULL;
}
