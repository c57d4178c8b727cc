/* A JVM under the agent, and a client of its live channel. Failures throw, which fails the test. */
#ifndef TAKT_TESTS_LIVE_CLIENT_H
#define TAKT_TESTS_LIVE_CLIENT_H

#include <map>
#include <string>
#include <vector>

#include "tests/support/process.h"

extern "C" {
#include "ipc/live_client.h"
}

#define VERB(name) TAKT__LIVE__COMMAND__VERB__##name

namespace takt::test {

/* Runs a class of tests/live/programs, or given with its package one of tests/programs.
 * `flags` come before the agent's. */
Args live_program(const std::string &options, const std::string &main_class,
                  const std::string &library = "pekko-1.1", int jdk = 17, const Args &flags = {});

struct Detail {
    takt_detail_kind kind;
    std::string text;
};

struct Step {
    takt_step_kind kind;
    takt_id owner;
    std::string name;
    bool stops;
    uint64_t cost;
    std::vector<Detail> details;
};

/* What a trace, or a client, has been told. */
struct History {
    std::vector<Step> steps;
    std::map<std::string, takt_id> ids; /* by path */
    std::vector<std::string> failures;  /* each with its kind, detail and stack */

    /* The texts of one kind, of one actor's steps or of all. */
    std::vector<std::string> texts(takt_detail_kind kind, const std::string &path = "") const;
};

History read_trace(const std::string &path);

struct Work {
    uint32_t kind = 0;
    takt_id owner = 0, sender = 0;
    uint64_t ordinal = 0;
    std::string contents;
    int place = 0;
};

struct Reply {
    std::string error, text;
    std::vector<Work> work;
};

struct Pause {
    uint64_t turns = 0;
    Work next;
    int why = 0;
};

class Client {
  public:
    /* Waits for the socket to appear, as long as `jvm` lives. */
    Client(const std::string &path, Process &jvm);
    Client(const Client &) = delete;
    ~Client();

    int socket() const;
    Reply ask(Takt__Live__Command__Verb verb, uint64_t amount = 0, const Work &work = {});
    Reply ask_about(Takt__Live__Command__Verb verb, const std::string &path);
    Reply await_reply();
    Pause await_pause();
    /* A command that must be taken, and its pause. */
    Pause move(Takt__Live__Command__Verb verb, uint64_t amount = 0, const Work &work = {});
    /* Steps until the next turn is this actor's, with a message of the program's. */
    Pause step_to(const std::string &path);
    void await_line(const std::string &line);
    /* Returns the status. */
    int await_end();

    History history;
    uint64_t missed = 0;
    std::vector<std::string> sampled_roots;

  private:
    const Takt__Live__Event &receive();

    takt_live_client *client_ = nullptr;
    std::string last_line_;
};

} // namespace takt::test
#endif
