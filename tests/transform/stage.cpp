#include "tests/transform/stage.h"

#include <filesystem>

#include "tests/support/files.h"
#include "tests/support/setup.h"

namespace takt::test {
namespace {

Performance perform(const std::map<std::string, std::string> &classes, const TempFolder &folder,
                    int jdk, const Args &arguments) {
    std::filesystem::create_directory(folder / "subjects");
    for (const auto &[name, bytes] : classes)
        write_file(folder / ("subjects/" + name + ".class"), bytes);
    write_file(folder / "costs", "");
    Args command = {java(jdk), "-cp",
                    class_path({folder.path(), program("rewriter-runtime"), jars("scala")})};
    Performance performance = {output_of(command + arguments, {folder.path()}), {}, {}};
    for (const std::string &line : lines_of(read_file(folder / "costs"))) {
        size_t space = line.rfind(' ');
        performance.costs[line.substr(0, space)] += std::stol(line.substr(space));
    }
    return performance;
}

} // namespace

Stage::Stage(Args main, int jdk) : main_(std::move(main)), jdk_(jdk) {
    for (const std::string &name : subject_names())
        classes_[name] = subject(name);
}

Stage::Stage(const MadeClass &made, int jdk)
    : classes_{{"Made", made.bytes()}}, main_{"CallAll", "subjects.Made"}, jdk_(jdk) {}

Performance Stage::stepped() const {
    return perform(classes_, TempFolder(), jdk_, Args{"-agentpath:" STEP_AGENT "=costs"} + main_);
}

Performance Stage::rewritten(Rewriting rewriting) const {
    std::map<std::string, std::string> classes = classes_;
    std::vector<std::string> skips;
    for (auto &[name, bytes] : classes) {
        Rewritten result = rewriting(bytes);
        skips.insert(skips.end(), result.skips.begin(), result.skips.end());
        if (!result.bytes.empty())
            bytes = result.bytes;
    }
    TempFolder folder;
    std::string names;
    for (const std::string &name : rewriting.names)
        names += name + "\n";
    write_file(folder / "names", names);
    Performance performance =
        perform(classes, folder, jdk_, Args{"-Dnames=names", "-Dcosts=costs"} + main_);
    performance.skips = skips;
    return performance;
}

} // namespace takt::test
