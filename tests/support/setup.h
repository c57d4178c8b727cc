/* Where a test finds takt, JDKs, jars and compiled programs. What is missing throws, with the
 * command that would provide it: a missing dependency fails a test. */
#ifndef TAKT_TESTS_SUPPORT_SETUP_H
#define TAKT_TESTS_SUPPORT_SETUP_H

#include <string>
#include <vector>

namespace takt::test {

/* How much to run: TAKT_TEST_TIER, which scripts/test sets. */
enum class Tier {
    quick,
    standard,
    full
};
Tier tier();

template <typename T> T by_tier(T quick, T standard, T full) {
    return tier() == Tier::quick ? quick : tier() == Tier::standard ? standard : full;
}

std::string source_path(const std::string &relative);
std::string build_path(const std::string &relative);

std::string takt_command();
std::string agent_library();
/* `-agentpath:LIBRARY=options` */
std::string agent_flag(const std::string &options);

/* `release` is 8, 11, 17, 21 or 25. */
std::string jdk_home(int release);
std::string java(int release = 17);

/* The class path of a set in tests/jars.txt. */
std::string jars(const std::string &set);
/* For the full tier: the same for a set in tests/full-jars.txt, which it fetches; and a compiler.
 */
std::string fetched(const std::string &set);
void compile_kotlin(const std::string &source, const std::string &class_path,
                    const std::string &out);
/* The folder of classes that takt_jvm_program(name ...) compiled. */
std::string program(const std::string &name);
std::string class_path(const std::vector<std::string> &parts);

} // namespace takt::test
#endif
