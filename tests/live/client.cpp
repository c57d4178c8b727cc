#include "tests/live/client.h"

#include <stdexcept>

#include "tests/support/files.h"
#include "tests/support/setup.h"

extern "C" {
#include "ipc/trace_reader.h"
}

namespace takt::test {
namespace {

constexpr int patience_ms = 120000;

void check(takt_error error) {
    if (!error)
        return;
    std::string text = takt_error_text(error);
    takt_error_free(error);
    throw std::runtime_error(text);
}

Step step_of(const takt_step &step, const char *name) {
    Step copy{step.kind, step.owner, name, step.stops, step.cost, {}};
    for (uint32_t i = 0; i < step.detail_count; i++)
        copy.details.push_back({step.details[i].kind, step.details[i].text});
    return copy;
}

Work work_of(const Takt__Live__Work *work) {
    return work ? Work{work->kind,    work->owner,    work->sender,
                       work->ordinal, work->contents, work->place}
                : Work{};
}

std::string failure_text(const char *kind, const char *detail, const char *stack) {
    return std::string(kind) + ": " + detail + "\n" + stack;
}

} // namespace

Args live_program(const std::string &options, const std::string &main_class,
                  const std::string &library, int jdk, const Args &flags) {
    std::string java_part = contains(library, "akka") ? "live-java-akka" : "live-java-pekko";
    bool is_own = !contains(main_class, ".");
    std::string classes = is_own ? class_path({program("live-" + library), program(java_part)})
                                 : class_path({program("actors-pekko"), program("threads")});
    return Args{java(jdk), "-XX:TieredStopAtLevel=1"} + flags +
           Args{agent_flag(options), "-cp", class_path({classes, jars(library)}),
                is_own ? "live." + main_class : main_class};
}

std::vector<std::string> History::texts(takt_detail_kind kind, const std::string &path) const {
    std::vector<std::string> found;
    for (const Step &step : steps) {
        for (const Detail &detail : step.details)
            if (detail.kind == kind && (path.empty() || step.owner == ids.at(path)))
                found.push_back(detail.text);
    }
    return found;
}

History read_trace(const std::string &path) {
    History history;
    takt_trace_reader *reader;
    check(takt_trace_reader_open(path.c_str(), &reader));
    takt_trace_visitor visitor{};
    visitor.owner = [](void *context, const takt_owner_description *owner) {
        static_cast<History *>(context)->ids[owner->path] = owner->id;
        return TAKT_OK;
    };
    check(takt_trace_reader_visit(reader, &visitor, &history));
    const takt_trace_summary *summary = takt_trace_reader_summary(reader);
    for (const takt_note *note = summary->notes; note < summary->notes + summary->note_count;
         note++)
        if (note->type == TAKT_NOTE_FAILURE)
            history.failures.push_back(failure_text(note->kind, note->detail, note->stack));
    takt_step_cursor *cursor;
    check(takt_step_cursor_new(reader, &cursor));
    for (const takt_step *step; check(takt_step_cursor_next(cursor, &step)), step;)
        history.steps.push_back(step_of(*step, takt_trace_reader_name(reader, step->name)));
    takt_step_cursor_free(cursor);
    takt_trace_reader_free(reader);
    return history;
}

Client::Client(const std::string &path, Process &jvm) {
    while (takt_error error = takt_live_client_connect(path.c_str(), &client_)) {
        takt_error_free(error);
        if (jvm.ends_within(std::chrono::milliseconds(10)))
            throw std::runtime_error("the JVM never listened: " + jvm.wait().err);
    }
    if (receive().what_case != TAKT__LIVE__EVENT__WHAT_HELLO)
        throw std::runtime_error("the first event is no Hello");
}

Client::~Client() {
    takt_live_client_free(client_);
}

int Client::socket() const {
    return takt_live_client_socket(client_);
}

const Takt__Live__Event &Client::receive() {
    const Takt__Live__Event *event;
    check(takt_live_client_receive(client_, patience_ms, &event));
    if (!event)
        throw std::runtime_error("no event came");
    if (event->what_case == TAKT__LIVE__EVENT__WHAT_OWNER)
        history.ids[event->owner->path] = event->owner->id;
    if (event->what_case == TAKT__LIVE__EVENT__WHAT_MISSED)
        missed += event->missed;
    if (event->what_case == TAKT__LIVE__EVENT__WHAT_SAMPLE)
        sampled_roots.emplace_back(event->sample->frames[0]);
    if (event->what_case == TAKT__LIVE__EVENT__WHAT_NOTE && event->note->type == TAKT_NOTE_FAILURE)
        history.failures.push_back(
            failure_text(event->note->kind, event->note->detail, event->note->stack));
    if (event->what_case == TAKT__LIVE__EVENT__WHAT_STEP) {
        history.steps.push_back(step_of(*takt_live_client_step(client_, event->step),
                                        takt_live_client_name(client_, event->step->name)));
        for (const Detail &detail : history.steps.back().details)
            last_line_ = detail.kind == TAKT_DETAIL_PRINTED ? detail.text : last_line_;
    }
    return *event;
}

Reply Client::ask(Takt__Live__Command__Verb verb, uint64_t amount, const Work &work) {
    Takt__Live__Command command;
    takt__live__command__init(&command);
    command.verb = verb;
    command.amount = amount;
    command.owner = work.owner;
    command.sender = work.sender;
    command.ordinal = work.ordinal;
    check(takt_live_client_send(client_, &command));
    return await_reply();
}

Reply Client::await_reply() {
    const Takt__Live__Event *event;
    while ((event = &receive())->what_case != TAKT__LIVE__EVENT__WHAT_REPLY)
        continue;
    Reply reply{event->reply->error, event->reply->text, {}};
    for (size_t i = 0; i < event->reply->n_work; i++)
        reply.work.push_back(work_of(event->reply->work[i]));
    for (size_t i = 0; i < event->reply->n_actors; i++) {
        history.ids[event->reply->actors[i]->path] = event->reply->actors[i]->id;
        if (event->reply->actors[i]->kind == TAKT_OWNER_ACTOR)
            reply.work.emplace_back().owner = event->reply->actors[i]->id;
    }
    return reply;
}

Reply Client::ask_about(Takt__Live__Command__Verb verb, const std::string &path) {
    Work actor;
    actor.owner = history.ids.at(path);
    return ask(verb, 0, actor);
}

Pause Client::await_pause() {
    const Takt__Live__Event *event;
    while ((event = &receive())->what_case != TAKT__LIVE__EVENT__WHAT_PAUSED)
        continue;
    return {event->paused->turns, work_of(event->paused->next), event->paused->why};
}

Pause Client::move(Takt__Live__Command__Verb verb, uint64_t amount, const Work &work) {
    std::string error = ask(verb, amount, work).error;
    if (!error.empty())
        throw std::runtime_error(error);
    return await_pause();
}

Pause Client::step_to(const std::string &path) {
    for (;;) {
        Pause pause = move(VERB(STEP), 1);
        if (pause.why)
            throw std::runtime_error("the run ended before a turn of " + path);
        if (pause.next.kind == TAKT_STEP_MESSAGE && history.ids.count(path) &&
            pause.next.owner == history.ids[path])
            return pause;
    }
}

void Client::await_line(const std::string &line) {
    for (last_line_.clear(); last_line_ != line;)
        receive();
}

int Client::await_end() {
    const Takt__Live__Event *event;
    while ((event = &receive())->what_case != TAKT__LIVE__EVENT__WHAT_END)
        continue;
    return event->end->status;
}

} // namespace takt::test
