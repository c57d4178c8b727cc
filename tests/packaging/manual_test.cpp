/* The manual's links lead somewhere, and its commands work as they are written. */
#include <csignal>
#include <regex>

#include "tests/cli/command_fixture.h"

namespace takt::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

Args pages() {
    Args all = {"README.md"};
    for (const auto &entry : fs::directory_iterator(source_path("docs")))
        if (entry.path().extension() == ".md")
            all.push_back("docs/" + entry.path().filename().string());
    std::sort(all.begin(), all.end());
    return all;
}

/* The first group of each match in each line. */
Args find_all(const Args &lines, const std::string &pattern) {
    const std::regex expression(pattern);
    Args found;
    for (const std::string &line : lines)
        for (std::sregex_iterator match(line.begin(), line.end(), expression), end; match != end;
             ++match)
            found.push_back((*match)[1]);
    return found;
}

Args find_in_page(const std::string &page, const std::string &pattern) {
    return find_all(lines_of(read_file(source_path(page))), pattern);
}

Args displayed_commands(const std::string &page) {
    return find_in_page(page, "^    (?:build/bin/)?(takt [a-z].*)");
}

Args anchors(const std::string &page) {
    Args all = find_in_page(page, "^#+ (.*)");
    for (std::string &title : all) {
        std::transform(title.begin(), title.end(), title.begin(), ::tolower);
        std::replace(title.begin(), title.end(), ' ', '-');
        title = std::regex_replace(title, std::regex("[^a-z0-9_-]"), "");
    }
    return all;
}

TEST(Manual, EachLinkLeadsToAFileAndAHeading) {
    for (const std::string &page : pages())
        for (const std::string &link : find_in_page(page, R"(\]\(([^):]+)\))")) {
            Args parts = split(link, '#');
            std::string target =
                parts[0].empty() ? page : (fs::path(page).parent_path() / parts[0]).string();
            ASSERT_TRUE(file_exists(source_path(target))) << page << " links to " << link;
            if (parts.size() > 1) {
                EXPECT_THAT(anchors(target), testing::Contains(parts[1])) << page << ": " << link;
            }
        }
}

TEST(Manual, EachFlagThatItGivesACommandIsInThatCommandsHelp) {
    for (const std::string &page : pages())
        for (const std::string &command :
             displayed_commands(page) + find_in_page(page, "`(takt [a-z][^`]*)`")) {
            std::string help = output_of({takt_command(), "help", split(command, ' ')[1]});
            std::string own_words = command.substr(0, command.find(" -- "));
            for (const std::string &flag : find_all({own_words}, "[ \\[](--?[a-z][a-z-]*)"))
                EXPECT_THAT(help, HasSubstr(flag)) << page << ": " << command;
        }
}

/* The commands of a page, but for synopses, those that need an address of the reader's, and those
 * of the tutorial and the build tools, which tests/debugger and tests/suites follow. */
Args runnable_commands(const std::string &page) {
    Args commands;
    for (const std::string &command : displayed_commands(page))
        if (!std::regex_search(command, std::regex(R"(\[|--host|--port|\$dinner|mvn |traces/)")))
            commands.push_back(command);
    return commands;
}

class Page : public CommandFixture, public testing::WithParamInterface<std::string> {
  protected:
    Args in_shell(const std::string &command) const {
        const std::regex application(R"(java -cp app\.jar \S+|java -jar server\.jar|CMD$)");
        std::string property = contains(command, "server.jar") ? "-Dserve=true" : "";
        std::string typed = std::regex_replace(
            command, application, "java " + property + " -cp \"$$2\" com.example.Main");
        return {"bash",
                "-c",
                "PATH=$0:$1:$PATH; exec " + typed,
                build_path("bin"),
                jdk_home(17) + "/bin",
                class_path({program("manual"), jars("pekko-1.1")})};
    }

    /* What a page takes the reader to have already. */
    void provide(const std::string &text) {
        write_file(folder / "takt.json", find_in_page("docs/options.md", "^    (\\{.*)").at(0));
        int seed = 1;
        for (std::string trace : {"run.takt", "fail.takt", "front.takt", "back.takt"})
            if (contains(text, " " + trace))
                run(in_shell("takt record --until-failure --seed " + std::to_string(seed += 100) +
                             " -o " + trace + " -- CMD"),
                    launch);
    }
};

TEST_P(Page, ItsCommandsWorkInOrder) {
    const Args commands = runnable_commands(GetParam());
    provide(testing::PrintToString(commands));
    std::list<Process> servers;
    for (const std::string &command : commands) {
        if (contains(command, "server.jar")) {
            servers.emplace_back(in_shell(command), launch).wait_for_output("audited");
            continue;
        }
        /* 1 is the application's failure, or a finding. */
        Result result = run(in_shell(command), launch);
        EXPECT_THAT(result.status, testing::AnyOf(0, 1)) << result;
        for (const std::string &output : find_all({command}, " -o ([^ ]+)"))
            EXPECT_GT(fs::file_size(folder / output), 0U) << result;
    }
    for (Process &server : servers) {
        server.signal(SIGTERM);
        EXPECT_EQ(server.wait().status, 128 + SIGTERM);
    }
}

Args pages_with_commands() {
    Args chosen;
    for (const std::string &page : by_tier<Args>({"README.md"}, {"README.md"}, pages()))
        if (!runnable_commands(page).empty())
            chosen.push_back(page);
    return chosen;
}

INSTANTIATE_TEST_SUITE_P(Manual, Page, testing::ValuesIn(pages_with_commands()),
                         [](const auto &page) {
                             return std::regex_replace(fs::path(page.param).stem().string(),
                                                       std::regex("-"), "_");
                         });

} // namespace
} // namespace takt::test
