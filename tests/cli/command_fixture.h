/* Runs takt in a folder of its own. */
#ifndef TAKT_TESTS_CLI_COMMAND_FIXTURE_H
#define TAKT_TESTS_CLI_COMMAND_FIXTURE_H

#include <filesystem>
#include <gmock/gmock.h>
#include <set>

#include "tests/support/files.h"
#include "tests/support/json.h"
#include "tests/support/process.h"
#include "tests/support/setup.h"

namespace takt::test {

class CommandFixture : public testing::Test {
  protected:
    Result takt(const Args &arguments, const std::string &input = "") {
        return run(Args{takt_command()} + arguments, launch, input);
    }

    Json info(const std::string &trace) {
        return Json::parse(output_of({takt_command(), "info", trace, "--format", "json"}, launch));
    }

    static Args guest(const Args &arguments) {
        return Args{java(), "-cp", program("guest"), "Guest"} + arguments;
    }

    std::set<std::string> names() const {
        std::set<std::string> found;
        for (const auto &entry : std::filesystem::directory_iterator(folder.path()))
            found.insert(entry.path().filename());
        return found;
    }

    TempFolder folder;
    Launch launch{folder.path(), {}};
    /* Recorded by takt 0.1.0 from examples/philosophers, with --seed 7 --interval 500k. */
    const std::string kept = source_path("tests/cli/format-1/dinner.takt");
};

} // namespace takt::test
#endif
