#include "agent/observe/live/socket.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ipc/live_frame.h"

enum {
    WAITING_CLIENTS = 16,
    MOST_NUMBERS = 1000
};

static takt_error reach_path(int socket, const char *path, bool binds, int *failure) {
    struct sockaddr_un address;
    int folder;
    takt_error error = takt_live_address(path, &address, &folder);
    const struct sockaddr *place = (const struct sockaddr *)&address;
    *failure = 0;
    if (!error &&
        (binds ? bind(socket, place, sizeof address) : connect(socket, place, sizeof address)))
        *failure = errno;
    if (folder >= 0)
        close(folder);
    return error;
}

static int new_socket(void) {
    return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

/* Removes a socket that a process has left behind. */
static takt_error clear_away(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return TAKT_OK;
    if (!S_ISSOCK(status.st_mode))
        return takt_error_new("%s exists, and is not a socket", path);
    int probe = new_socket(), failure = 0;
    takt_error error = reach_path(probe, path, false, &failure);
    close(probe);
    if (failure == ECONNREFUSED)
        unlink(path);
    return error;
}

static takt_error give_name(const char *hidden, const char *path, takt_buffer *taken) {
    for (int number = 1; number <= MOST_NUMBERS; number++) {
        taken->size = 0;
        takt_buffer_append_text(taken, path);
        if (number > 1)
            takt_buffer_printf(taken, ".%d", number);
        takt_error error = clear_away(takt_buffer_text(taken));
        if (error || link(hidden, takt_buffer_text(taken)) == 0)
            return error;
        if (errno != EEXIST)
            break;
    }
    return takt_error_system(errno, "cannot make the socket %s", path);
}

takt_error takt_socket_listen(const char *path, int *listener, takt_buffer *taken) {
    const char *slash = strrchr(path, '/');
    takt_buffer name = {0};
    takt_buffer_printf(&name, "%.*s.takt-%d", slash ? (int)(slash + 1 - path) : 0, path, getpid());
    const char *hidden = takt_buffer_text(&name);

    /* The file that bind makes takes the socket's own mode. */
    *listener = new_socket();
    int failure = *listener < 0 || fchmod(*listener, S_IRUSR | S_IWUSR) != 0 ? errno : 0;
    takt_error error = failure ? TAKT_OK : clear_away(hidden);
    if (!error && !failure)
        error = reach_path(*listener, hidden, true, &failure);
    if (!error && !failure) {
        failure = listen(*listener, WAITING_CLIENTS) != 0 ? errno : 0;
        error = failure ? TAKT_OK : give_name(hidden, path, taken);
        unlink(hidden);
    }
    if (failure)
        error = takt_error_system(failure, "cannot make the socket %s", path);
    if (error && *listener >= 0)
        close(*listener);
    takt_buffer_free(&name);
    return takt_error_wrap(error, "option 'listen'");
}
