/* A simulated program that drives the scheduler as the agent does, with no JVM and no threads.
 *
 * A program maps names to code: "main" and other threads, tasks and timers by their own name, an
 * actor's handlers by "ACTOR:MESSAGE". Code is a list of these, joined by ';':
 *
 *   tell ACTOR MESSAGE   send; "urgent" jumps its mailbox's queue
 *   call ACTOR MESSAGE   run the handler at once, nested in this turn
 *   task NAME, thread NAME, timer NAME NS, cancel NAME
 *   flush               be about to do something that others can see
 *   open FLAG            set a flag, and wake whoever awaits it
 *   await FLAG [NS]      block until then; logs "timeout" if it was too late
 *   spin FLAG            poll until then
 *   sleep NS, read (real I/O), room 1|-1 (leave the pool's room to others), work BYTECODES
 *   input TEXT           log the text, which is an input's bytes: a recorded schedule has its own
 *   mark TEXT, clock     log the text; log the time
 *   exit
 *
 * Every message that is handled is logged as "ACTOR:MESSAGE". */
#ifndef TAKT_TESTS_REPLAY_WORLD_H
#define TAKT_TESTS_REPLAY_WORLD_H

#include <deque>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

extern "C" {
#include "replay/scheduler.h"
}

namespace takt::test {

using Program = std::map<std::string, std::string>;
using Lines = std::vector<std::string>;

struct Step : takt_step {
    std::vector<takt_effect> kept_effects;
    takt_step_remark remark;
    std::vector<takt_input> kept_inputs{};
    Lines kept_bytes{}; /* of each input */
};
using Steps = std::vector<Step>;

struct Settings {
    uint64_t seed = 1;
    takt_picking picking = TAKT_PICK_RANDOM;
    uint64_t tick_ns = 10;
    uint64_t until_turns = TAKT_NEVER;
    uint64_t until_ns = TAKT_NEVER;
    uint32_t pool_width = 8;
    bool may_be_late = false, allows_timeouts = false, allows_remote = false, allows_loss = false;
    const takt_schedule_hint *hint = nullptr;
    std::optional<Steps> recorded;
};

Settings seeded(uint64_t seed);
Settings following(const Steps &recorded);
takt_id id_of(const std::string &name);
takt_name name_of(const std::string &message);
/* One line for each step, with all that it holds but its cost. */
Lines describe(const Steps &steps);
std::string repeated(const std::string &code, int times);

class World {
  public:
    /* Runs until the scheduler waits, rests or stops. */
    explicit World(Program program, Settings settings = {});
    explicit World(std::initializer_list<Program::value_type> program, Settings settings = {})
        : World(Program(program), std::move(settings)) {}
    ~World();
    World(const World &) = delete;
    World &operator=(const World &) = delete;

    void run();
    /* Ends the `read` of this thread. */
    void finish_reading(const std::string &thread);
    /* A thread of the JVM's own begins to exit; its code is the program's "signal". */
    void deliver_signal(int number);
    /* Frees the scheduler, and with it all pending work. */
    void end();

    takt_stop stop() const;
    const takt_divergence &divergence() const;
    /* The log, joined by spaces. */
    std::string story() const;
    Steps turns_of(const std::string &party) const;

    takt_scheduler *scheduler = nullptr;
    takt_job_pool *pool = nullptr;
    takt_decision last = {};
    Lines log;
    Steps steps;
    int dropped_letters = 0, dropped_jobs = 0;

  private:
    struct Letter : takt_pending_message {
        std::string receiver, message;
        takt_id sender;
        uint64_t ordinal;
    };
    struct Party {
        std::string name;
        takt_party *party = nullptr;
        bool is_actor = false, is_scheduled = false;
        std::deque<Letter> mailbox;
    };
    struct Frame {
        Party *party;
        std::deque<Lines> code;
    };
    struct Strand {
        takt_scheduled_thread *scheduled = nullptr;
        std::vector<Frame> frames;
        std::string awaited;
    };

    Party &new_party(const std::string &name, takt_step_kind kind);
    Party &create(const std::string &name, takt_step_kind kind, takt_effect_kind effect);
    Party &actor(const std::string &name);
    Strand &new_thread(Party &party);
    Frame frame_of(Party &party, const std::string &entry) const;
    Frame enter(const Letter &letter);
    Letter letter_of(const Lines &operation);
    void deliver(takt_pending_message *pending);
    void start(Party &party);
    void flush();

    /* These return whether the thread still has the baton. */
    bool advance(Strand &scheduled);
    bool pause_if_overdue(bool ending);
    bool end_frame(Strand &scheduled);
    bool await(Strand &scheduled, const Lines &operation);
    bool spin(const std::string &flag);
    bool give_way(const Lines &operation);

    void have_effect(Strand &scheduled, const Lines &operation);
    void compute(const Lines &operation);

    Program program_;
    Settings settings_;
    size_t steps_read_ = 0;
    bool has_exited_ = false;
    takt_job_pool *wheel_ = nullptr;
    std::map<std::string, Party> parties_;
    std::list<Strand> strands_;
    std::set<std::string> flags_;
};

} // namespace takt::test
#endif
