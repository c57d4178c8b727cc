#include "tests/system/lab.h"

#include <algorithm>

namespace takt::test {
namespace {

std::string ask_takt(const std::string &command, const TracedRun &run, const std::string &format) {
    return output_of({takt_command(), command, run.trace, "--format", format});
}

std::vector<Json> exported_turns(const TracedRun &run) {
    std::vector<Json> turns;
    for (const std::string &line : lines_of(ask_takt("export", run, "jsonl")))
        turns.push_back(Json::parse(line));
    return turns;
}

testing::AssertionResult same_lines(const char *what, const Args &actual, const Args &expected) {
    auto [got, wanted] =
        std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end());
    if (got == actual.end() && wanted == expected.end())
        return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << what << " differs at line " << got - actual.begin() + 1
           << "\nexpected: " << (wanted == expected.end() ? "(the end)" : *wanted)
           << "\nactual:   " << (got == actual.end() ? "(the end)" : *got);
}

} // namespace

Json TracedRun::info() const {
    return Json::parse(ask_takt("info", *this, "json"));
}

Json TracedRun::report() const {
    return Json::parse(ask_takt("report", *this, "json"));
}

std::string TracedRun::collapsed() const {
    return ask_takt("report", *this, "collapsed");
}

Args TracedRun::turn_order() const {
    Args order;
    for (const Json &turn : exported_turns(*this))
        order.push_back(turn["owner"].dump() + " <- " + turn["message"].dump() + " from " +
                        turn["sender"].dump());
    return order;
}

std::vector<int64_t> TracedRun::turns_of(const std::string &path,
                                         const std::string &message_class) const {
    std::vector<int64_t> numbers;
    for (const Json &turn : exported_turns(*this))
        if (turn["kind"].text() == "message" && turn["owner"].text() == path &&
            turn["message"].text().rfind(message_class, 0) == 0)
            numbers.push_back(turn["turn"].integer());
    return numbers;
}

Json TracedRun::actor(const std::string &path) const {
    for (const Json &row : report()["actors"].items())
        if (row["path"].text() == path)
            return row;
    throw std::runtime_error("the report has no actor " + path);
}

std::string Lab::new_trace() {
    return newest_trace_ = folder / ("run" + std::to_string(++traces_) + ".takt");
}

Args Lab::record_command(const Subject &subject, Seed seed, const Args &flags) {
    Args mode = seed ? Args{"--seed", std::to_string(*seed)} : Args{};
    return Args{takt_command(), "record", "-o", new_trace()} + mode + flags + Args{"--"} +
           subject.command();
}

TracedRun Lab::finished(const Result &result) const {
    return {result, newest_trace_};
}

TracedRun Lab::record(const Subject &subject, Seed seed, const Args &flags) {
    return finished(run(record_command(subject, seed, flags)));
}

TracedRun Lab::replay(const TracedRun &original, const Subject &subject, const Args &flags) {
    return finished(run(Args{takt_command(), "replay", original.trace, "-o", new_trace()} + flags +
                        Args{"--"} + subject.command()));
}

std::string subject_name(const testing::TestParamInfo<Subject> &info) {
    return info.param.name();
}

testing::AssertionResult fully_controlled(const TracedRun &run, int status) {
    if (run.status != status)
        return testing::AssertionFailure() << "expected status " << status << "\n" << run;
    Json info = run.info();
    if (info["control"].text() != "full" || !info["complete"].boolean())
        return testing::AssertionFailure()
               << "not whole, or not fully controlled: " << info.dump() << "\n"
               << run;
    return testing::AssertionSuccess();
}

Observation::Observation(const TracedRun &run)
    : output(lines_of(run.out)), turn_order(run.turn_order()), profile(lines_of(run.collapsed())),
      bytecodes(run.info()["bytecodes"].integer()) {}

testing::AssertionResult Observation::same_schedule_as(const Observation &expected) const {
    testing::AssertionResult order = same_lines("the turn order", turn_order, expected.turn_order);
    return order ? same_lines("the output", output, expected.output) : order;
}

testing::AssertionResult Observation::same_as(const Observation &expected) const {
    testing::AssertionResult result = same_schedule_as(expected);
    if (result)
        result = same_lines("the profile", profile, expected.profile);
    if (result && bytecodes != expected.bytecodes)
        return testing::AssertionFailure()
               << "counted " << bytecodes << " bytecodes, not " << expected.bytecodes;
    return result;
}

testing::AssertionResult mentions(const std::string &text, const Args &parts) {
    for (const std::string &part : parts)
        if (!contains(text, part))
            return testing::AssertionFailure() << "no \"" << part << "\" in:\n" << text;
    return testing::AssertionSuccess();
}

} // namespace takt::test
