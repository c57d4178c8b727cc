#include "tests/system/subject.h"

#include <algorithm>
#include <array>
#include <ostream>

#include "tests/support/files.h"
#include "tests/support/setup.h"

namespace takt::test {
namespace {

constexpr std::array<const char *, 3> actor_libraries = {"pekko-1.1", "akka", "pekko-1.7"};

std::string package_of(const std::string &main_class) {
    return split(main_class, '.').front();
}

Args libraries_for(const std::string &main_class) {
    std::string package = package_of(main_class);
    if (package == "threads")
        return {""};
    if (package == "philosophers")
        return {"akka-actor"};
    if (package == "boxoffice")
        return {"pekko-1.1", "pekko-1.7"};
    return {actor_libraries.begin(), actor_libraries.end()};
}

std::string program_of(const Subject &subject) {
    std::string package = package_of(subject.main_class);
    if (package == "actors")
        return subject.platform.library == "akka" ? "actors-akka" : "actors-pekko";
    return package == "boxoffice" ? "box-office" : package;
}

} // namespace

Subject Subject::with_flags(const Args &flags) const {
    return {main_class, platform, arguments, jvm_flags + flags};
}

std::string Subject::class_path() const {
    std::string classes = program(program_of(*this));
    if (package_of(main_class) == "threads")
        return classes;
    return test::class_path({classes, jars(platform.library)});
}

Args Subject::command() const {
    return Args{java(platform.jdk)} + jvm_flags + Args{"-cp", class_path(), main_class} + arguments;
}

std::string Subject::name() const {
    std::string name = split(main_class, '.').back() + "_jdk" + std::to_string(platform.jdk);
    if (!platform.library.empty())
        name += "_" + platform.library;
    auto is_punctuation = [](char letter) { return letter == '-' || letter == '.'; };
    std::replace_if(name.begin(), name.end(), is_punctuation, '_');
    return name;
}

std::ostream &operator<<(std::ostream &stream, const Subject &subject) {
    return stream << subject.name();
}

const Args &racing_programs() {
    static const Args programs = {
        "philosophers.Dinner", "boxoffice.BoxOffice", "actors.FanIn",       "actors.AskPipe",
        "actors.Stashing",     "actors.Timing",       "actors.RouterPool",  "actors.Supervision",
        "actors.BlockingMain", "actors.Streaming",    "actors.Dispatchers", "actors.Inputs",
        "actors.Futures",      "threads.Pools",       "threads.Monitors",   "threads.Completions"};
    return programs;
}

std::vector<Subject> dealt_over_platforms(const Args &main_classes) {
    std::vector<Subject> subjects;
    for (const std::string &main_class : main_classes) {
        size_t deal = subjects.size();
        Args libraries = libraries_for(main_class);
        subjects.push_back(
            {main_class, {deal % 2 == 0 ? 17 : 25, libraries[deal % libraries.size()]}});
    }
    return subjects;
}

std::vector<Subject> on_every_platform(const Args &main_classes) {
    std::vector<Subject> subjects;
    for (const std::string &main_class : main_classes)
        for (int jdk : {8, 11, 17, 21, 25})
            for (const std::string &library : libraries_for(main_class))
                subjects.push_back({main_class, {jdk, library}});
    return subjects;
}

std::vector<Subject> on_every_library(const std::string &main_class) {
    return dealt_over_platforms(Args(actor_libraries.size(), main_class));
}

} // namespace takt::test
