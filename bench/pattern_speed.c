/* Prints the nanoseconds that an event costs a set of COUNT patterns of one KIND.
 * Usage: pattern_speed receives|sequences|absences|fields COUNT
 *
 * The events go at random between 1,000 actors, in 20 classes. The first stage of each pattern
 * matches now and then, and no pattern is ever complete, as with a breakpoint that is not hit. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/random.h"
#include "pattern/patterns.h"

enum {
    ACTORS = 1000,
    CLASSES = 20,
    DISTINCT_EVENTS = 4096,
    EVENTS = 2000000,
    ROUNDS = 7,
};

static char paths[ACTORS][32], classes[CLASSES][32];
static takt_pattern_event events[DISTINCT_EVENTS];

static const char *amount(void *context, const char *name) {
    (void)context, (void)name;
    return "-1";
}

static void make_events(void) {
    takt_random random = {1};
    for (int i = 0; i < ACTORS; i++)
        snprintf(paths[i], sizeof paths[i], "/user/a%d", i);
    for (int i = 0; i < CLASSES; i++)
        snprintf(classes[i], sizeof classes[i], "shop.Cart$M%d", i);
    for (int i = 0; i < DISTINCT_EVENTS; i++)
        events[i] = (takt_pattern_event){.receiver = paths[takt_random_below(&random, ACTORS)],
                                         .sender = paths[takt_random_below(&random, ACTORS)],
                                         .message = classes[takt_random_below(&random, CLASSES)],
                                         .field = amount};
}

static void write_pattern(takt_buffer *text, const char *kind, int number) {
    if (strcmp(kind, "receives") == 0)
        takt_buffer_printf(text, "a%d <- M%d from nobody", number, number % CLASSES);
    else if (strcmp(kind, "sequences") == 0)
        takt_buffer_printf(text, "/user/a%d then M%d within 50 then Never", number,
                           number % CLASSES);
    else if (strcmp(kind, "absences") == 0)
        takt_buffer_printf(text, "/user/a%d not followed by M%d within 5000", number,
                           number % CLASSES);
    else if (strcmp(kind, "fields") == 0)
        takt_buffer_printf(text, "*(amount == %d)", number);
}

static void check(takt_error error) {
    if (!error)
        return;
    fprintf(stderr, "pattern_speed: %s\n", takt_error_text(error));
    exit(EXIT_FAILURE);
}

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(int count, char **words) {
    takt_patterns *patterns = count == 3 ? takt_patterns_new() : NULL;
    if (!patterns)
        check(takt_error_new("usage: pattern_speed receives|sequences|absences|fields COUNT"));
    for (int i = 0; i < strtol(words[2], NULL, 10); i++) {
        takt_buffer text = {0};
        write_pattern(&text, words[1], i);
        check(takt_patterns_add(patterns, takt_buffer_text(&text), (uint32_t)i));
        takt_buffer_free(&text);
    }
    make_events();
    double fastest = 0;
    for (uint64_t round = 0, turn = 1; round < ROUNDS; round++) {
        double start = now_ns();
        for (int i = 0; i < EVENTS; i++, turn++) {
            takt_pattern_event *event = &events[i % DISTINCT_EVENTS];
            takt_pattern_matches matches;
            event->turn = turn;
            check(takt_patterns_feed(patterns, event, &matches));
            if (matches.count)
                check(takt_error_new("pattern %u matched", matches.items[0].pattern));
        }
        double each = (now_ns() - start) / EVENTS;
        fastest = round == 0 || each < fastest ? each : fastest;
    }
    takt_patterns_free(patterns);
    printf("%.1f\n", fastest);
    return 0;
}
