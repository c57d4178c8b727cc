#include "tests/agent/profiled.h"

#include <sstream>
#include <stdexcept>

namespace takt::test {

Costs parse_costs(const std::string &lines) {
    Costs costs;
    for (const std::string &line : lines_of(lines)) {
        size_t space = line.rfind(' ');
        costs[line.substr(0, space)] += std::stoll(line.substr(space + 1));
    }
    return costs;
}

Args subject(const std::string &name, const Args &arguments) {
    return Args{"-cp", class_path({program("subjects"), jars("scala")}), "subjects." + name} +
           arguments;
}

std::vector<int> tested_jdks() {
    return by_tier<std::vector<int>>({17}, {8, 17, 25}, {8, 11, 17, 21, 25});
}

Profile::Profile(std::string trace) : trace_(std::move(trace)) {}

Json Profile::report() const {
    return Json::parse(output_of({takt_command(), "report", trace_, "--format", "json"}));
}

std::string Profile::collapsed() const {
    return output_of({takt_command(), "report", trace_, "--format", "collapsed"});
}

Costs Profile::stacks() const {
    return parse_costs(collapsed());
}

Costs Profile::methods() const {
    Costs costs;
    for (const auto &[stack, cost] : stacks())
        costs[stack.substr(stack.rfind(';') + 1)] += cost;
    return costs;
}

std::set<std::string> Profile::causes() const {
    std::set<std::string> kinds;
    Json info = Json::parse(output_of({takt_command(), "info", trace_, "--format", "json"}));
    for (const Json &cause : info["uncontrolled"].items())
        kinds.insert(cause["kind"].text());
    return kinds;
}

Profiled::Profiled(const std::string &options, const Args &rest, int jdk, int status)
    : Profile(*this / "run.takt"),
      result(run(Args{java(jdk), agent_flag(options + ",out=" + *this / "run.takt")} + rest)) {
    if (result.status != status) {
        std::ostringstream text;
        text << "expected status " << status << " of " << result;
        throw std::runtime_error(text.str());
    }
}

} // namespace takt::test
