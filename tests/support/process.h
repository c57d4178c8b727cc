/* Runs a program for a test, with a deadline, and collects what it prints.
 *
 * Whatever goes wrong (no such program, a deadline passed) throws, which fails the test.
 * Threads: a Process stays on one thread; any number may run at once.
 * Memory: the destructor kills the program and all that it started. */
#ifndef TAKT_TESTS_SUPPORT_PROCESS_H
#define TAKT_TESTS_SUPPORT_PROCESS_H

#include <chrono>
#include <iosfwd>
#include <list>
#include <string>
#include <sys/types.h>
#include <vector>

namespace takt::test {

using Args = std::vector<std::string>;

Args operator+(Args left, const Args &right);

struct Launch {
    std::string directory = {}; /* Empty: the test's own. */
    Args environment = {};      /* NAME=VALUE, added to the test's own. */
    std::chrono::seconds deadline{180};
};

struct Result {
    std::string command;
    int status = 0; /* 128+N after signal N, as in a shell. */
    std::string out;
    std::string err;
    long peak_kilobytes = 0;
};

/* Everything about a run, for `EXPECT_EQ(result.status, 0) << result`. */
std::ostream &operator<<(std::ostream &stream, const Result &result);

class Process {
  public:
    /* The program leads a process group of its own. `command[0]` is looked up in PATH. */
    explicit Process(const Args &command, const Launch &launch = {});
    Process(const Process &) = delete;
    Process &operator=(const Process &) = delete;
    ~Process();

    pid_t pid() const;
    /* Input is queued, and delivered while the test waits. It stays open until close_input. */
    void write(const std::string &input);
    void close_input();
    void signal(int number) const;
    /* As a terminal sends Ctrl-C. */
    void signal_group(int number) const;
    /* Returns once standard output or standard error holds `text`. */
    void wait_for_output(const std::string &text);
    /* Its standard output so far. */
    const std::string &output() const;
    /* For showing that a program keeps running. */
    bool ends_within(std::chrono::milliseconds patience);
    Result wait();

  private:
    void exchange(std::chrono::steady_clock::time_point until);
    void feed_input();
    [[noreturn]] void fail(const std::string &why) const;

    pid_t pid_ = -1;
    bool reaped_ = false;
    int input_ = -1, output_ = -1, errors_ = -1;
    std::string pending_input_;
    bool input_ends_ = false;
    std::chrono::steady_clock::time_point deadline_;
    Result result_;
};

/* Loads the machine for as long as it lives. */
class BusyLoops {
  public:
    explicit BusyLoops(int count);

  private:
    std::list<Process> loops_;
};

/* Runs `command` to its end, with `input` as all of its standard input. */
Result run(const Args &command, const Launch &launch = {}, const std::string &input = "");

/* The standard output of a command that must exit with 0. */
std::string output_of(const Args &command, const Launch &launch = {});

} // namespace takt::test
#endif
