/* The connection of iDEA's viewer: JSON objects with nothing between them, and one write a reply.
 */
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/os.h"
#include "debugger/web/idea_talk.h"
#include "debugger/web/web.h"

enum {
    LONGEST_REQUEST = 16 << 10,
    LONGEST_SLEEP_MS = 250,
    PATIENCE_SECONDS = 10,
};

/* Lets the session work meanwhile. False when it is time to end. */
static bool await(takt_session *session, int descriptor, const takt_web_flags *flags) {
    struct pollfd sources[] = {{descriptor, POLLIN, 0},
                               {takt_session_descriptor(session), POLLIN, 0}};
    while (!flags->is_ending && !sources[0].revents)
        if (poll(sources, TAKT_COUNT(sources), LONGEST_SLEEP_MS) > 0 && sources[1].revents)
            takt_error_free(takt_session_work(session, 10));
    return !flags->is_ending;
}

static bool reply(takt_idea_talk *talk, int client, const json_t *request) {
    char text[TAKT_LONGEST_IDEA_REPLY];
    json_t *answer = takt_idea_answer(talk, request);
    size_t size = json_dumpb(answer, text, sizeof text, JSON_COMPACT | JSON_REAL_PRECISION(4));
    json_decref(answer);
    return size > 0 && size <= sizeof text &&
           send(client, text, size, MSG_NOSIGNAL) == (ssize_t)size;
}

/* Answers the whole requests in `text`, and leaves the rest there. False if the talk is over. */
static bool answer_all(takt_idea_talk *talk, int client, char *text, size_t *size) {
    for (;;) {
        text[*size] = 0;
        size_t used = strspn(text, " \t\r\n");
        if (used == *size)
            return *size < LONGEST_REQUEST;
        /* A web page can send HTTP to this port, with a request in its body. */
        bool is_foreign = text[used] != '{';
        json_error_t fault;
        json_t *request =
            is_foreign ? NULL : json_loadb(text, *size, JSON_DISABLE_EOF_CHECK, &fault);
        if (!is_foreign && !request &&
            json_error_code(&fault) == json_error_premature_end_of_input && *size < LONGEST_REQUEST)
            return true;
        used = request ? (size_t)fault.position : *size;
        bool goes_on = reply(talk, client, request) && !is_foreign;
        json_decref(request);
        if (!goes_on)
            return false;
        *size -= used;
        memmove(text, text + used, *size);
    }
}

/* True if the client asked to end the program. */
static bool converse(takt_cast *cast, int client, const takt_web_flags *flags) {
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(client, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = PATIENCE_SECONDS},
               sizeof(struct timeval));
    takt_idea_talk talk = {.scene.cast = cast};
    char text[LONGEST_REQUEST + 1];
    size_t size = 0;
    for (bool goes_on = true; goes_on && await(cast->session, client, flags);) {
        ssize_t more = read(client, text + size, LONGEST_REQUEST - size);
        size += more > 0 ? (size_t)more : 0;
        goes_on = more > 0 && answer_all(&talk, client, text, &size);
    }
    takt_idea_talk_free(&talk);
    return talk.has_ended;
}

void takt_idea_serve(takt_cast *cast, int listener, takt_web_flags *flags) {
    for (bool has_ended = false; !has_ended && await(cast->session, listener, flags);) {
        int client = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (client < 0)
            continue;
        if (takt_tcp_peer_is_another_user(client)) {
            close(client);
            continue;
        }
        has_ended = converse(cast, client, flags);
        close(client);
        takt_error_free(
            takt_cast_go(cast, TAKT_MOVE_GOTO, takt_session_status_of(cast->session).first_turn));
    }
}
