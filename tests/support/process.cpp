#include "tests/support/process.h"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sstream>
#include <sys/resource.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace takt::test {
namespace {

using Pipe = std::array<int, 2>;
constexpr int read_end = 0;
constexpr int write_end = 1;

Pipe new_pipe() {
    Pipe ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category(), "pipe");
    return ends;
}

void close_once(int &descriptor) {
    if (descriptor >= 0)
        close(descriptor);
    descriptor = -1;
}

void read_some(int &descriptor, std::string &into) {
    std::array<char, 65536> chunk;
    ssize_t size = read(descriptor, chunk.data(), chunk.size());
    if (size > 0)
        into.append(chunk.data(), size);
    else if (size == 0 || errno != EINTR)
        close_once(descriptor);
}

std::vector<char *> pointers_to(const Args &strings) {
    std::vector<char *> pointers;
    for (const std::string &string : strings)
        pointers.push_back(const_cast<char *>(string.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

Args environment_with(const Args &settings) {
    Args environment = settings;
    for (char **entry = environ; *entry != nullptr; entry++) {
        std::string inherited = *entry;
        std::string name = inherited.substr(0, inherited.find('=') + 1);
        bool replaced = false;
        for (const std::string &setting : settings)
            replaced |= setting.rfind(name, 0) == 0;
        if (!replaced)
            environment.push_back(inherited);
    }
    return environment;
}

/* Returns 0 or an errno. Signals get their default actions back: a test that was started in the
 * background ignores SIGINT, and so would the program. */
int spawn(pid_t *pid, const Args &command, const Launch &launch, std::array<int, 3> streams) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < 3; stream++)
        posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    if (!launch.directory.empty())
        posix_spawn_file_actions_addchdir_np(&actions, launch.directory.c_str());

    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

    Args environment = environment_with(launch.environment);
    int error = posix_spawnp(pid, command.at(0).c_str(), &actions, &attributes,
                             pointers_to(command).data(), pointers_to(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

std::string tail_of(const std::string &text) {
    constexpr size_t limit = 4000;
    return text.size() <= limit ? text : "[...]" + text.substr(text.size() - limit);
}

} // namespace

Args operator+(Args left, const Args &right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

std::ostream &operator<<(std::ostream &stream, const Result &result) {
    return stream << "command: " << result.command << "\nstatus: " << result.status
                  << "\n--- standard output\n"
                  << tail_of(result.out) << "--- standard error\n"
                  << tail_of(result.err);
}

Process::Process(const Args &command, const Launch &launch)
    : deadline_(std::chrono::steady_clock::now() + launch.deadline) {
    for (const std::string &word : command)
        result_.command += word + " ";
    std::signal(SIGPIPE, SIG_IGN); /* A program may end without reading its input. */

    Pipe input = new_pipe(), output = new_pipe(), errors = new_pipe();
    std::array<int, 3> theirs = {input[read_end], output[write_end], errors[write_end]};
    int error = spawn(&pid_, command, launch, theirs);
    for (int descriptor : theirs)
        close(descriptor);
    input_ = input[write_end];
    output_ = output[read_end];
    errors_ = errors[read_end];
    if (error != 0) {
        for (int descriptor : {input_, output_, errors_})
            close(descriptor);
        throw std::system_error(error, std::generic_category(), "cannot start " + command[0]);
    }
    fcntl(input_, F_SETFL, O_NONBLOCK);
}

Process::~Process() {
    if (!reaped_) {
        signal_group(SIGKILL);
        waitpid(pid_, nullptr, 0);
    }
    close_once(input_);
    close_once(output_);
    close_once(errors_);
}

pid_t Process::pid() const {
    return pid_;
}

void Process::write(const std::string &input) {
    pending_input_ += input;
    feed_input();
}

void Process::close_input() {
    input_ends_ = true;
    feed_input();
}

void Process::signal(int number) const {
    kill(pid_, number);
}

void Process::signal_group(int number) const {
    kill(-pid_, number);
}

void Process::wait_for_output(const std::string &text) {
    while (result_.out.find(text) == std::string::npos &&
           result_.err.find(text) == std::string::npos) {
        if (output_ < 0 && errors_ < 0)
            fail("the program ended without printing \"" + text + "\"");
        exchange(deadline_);
    }
}

const std::string &Process::output() const {
    return result_.out;
}

bool Process::ends_within(std::chrono::milliseconds patience) {
    auto until = std::chrono::steady_clock::now() + patience;
    while (output_ >= 0 || errors_ >= 0) {
        if (std::chrono::steady_clock::now() >= until)
            return false;
        exchange(until);
    }
    return true;
}

Result Process::wait() {
    while (output_ >= 0 || errors_ >= 0)
        exchange(deadline_);
    int status = 0;
    rusage usage{};
    if (wait4(pid_, &status, 0, &usage) != pid_)
        fail("cannot wait for the program");
    reaped_ = true;
    result_.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    result_.peak_kilobytes = usage.ru_maxrss;
    return result_;
}

void Process::exchange(std::chrono::steady_clock::time_point until) {
    auto now = std::chrono::steady_clock::now();
    if (now >= deadline_)
        fail("the deadline passed");
    auto left = std::chrono::ceil<std::chrono::milliseconds>(std::max(until, now) - now);
    std::array<pollfd, 3> streams = {{{pending_input_.empty() ? -1 : input_, POLLOUT, 0},
                                      {output_, POLLIN, 0},
                                      {errors_, POLLIN, 0}}};
    if (poll(streams.data(), streams.size(), static_cast<int>(left.count())) <= 0)
        return;
    if (streams[0].revents != 0)
        feed_input();
    if (streams[1].revents != 0)
        read_some(output_, result_.out);
    if (streams[2].revents != 0)
        read_some(errors_, result_.err);
}

void Process::feed_input() {
    if (!pending_input_.empty()) {
        ssize_t size = ::write(input_, pending_input_.data(), pending_input_.size());
        if (size >= 0)
            pending_input_.erase(0, size);
        else if (errno != EAGAIN && errno != EINTR)
            pending_input_.clear();
    }
    if (pending_input_.empty() && input_ends_)
        close_once(input_);
}

void Process::fail(const std::string &why) const {
    std::ostringstream message;
    message << why << "\n" << result_;
    throw std::runtime_error(message.str());
}

BusyLoops::BusyLoops(int count) {
    /* A loop ends by itself if the test is killed. */
    for (int i = 0; i < count; i++)
        loops_.emplace_back(Args{"sh", "-c", "while kill -0 $PPID; do :; done"});
}

Result run(const Args &command, const Launch &launch, const std::string &input) {
    Process process(command, launch);
    process.write(input);
    process.close_input();
    return process.wait();
}

std::string output_of(const Args &command, const Launch &launch) {
    Result result = run(command, launch);
    if (result.status != 0) {
        std::ostringstream message;
        message << "a command failed\n" << result;
        throw std::runtime_error(message.str());
    }
    return result.out;
}

} // namespace takt::test
