#include "tests/support/setup.h"

#include <cstdlib>
#include <map>
#include <mutex>
#include <stdexcept>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace takt::test {
namespace {

std::string existing(const std::string &path, const std::string &cure) {
    if (!file_exists(path))
        throw std::runtime_error(path + " is missing; " + cure);
    return path;
}

} // namespace

Tier tier() {
    const char *setting = std::getenv("TAKT_TEST_TIER");
    std::string name = setting != nullptr ? setting : "standard";
    if (name == "quick")
        return Tier::quick;
    if (name == "standard")
        return Tier::standard;
    if (name == "full")
        return Tier::full;
    throw std::runtime_error("TAKT_TEST_TIER is " + name + ", not quick, standard or full");
}

std::string source_path(const std::string &relative) {
    return TAKT_SOURCE_DIR "/" + relative;
}

std::string build_path(const std::string &relative) {
    return TAKT_BINARY_DIR "/" + relative;
}

static std::string product_path(const std::string &relative) {
    const char *build = getenv("TAKT_TEST_PRODUCT");
    return existing(build ? source_path(build) + "/" + relative : build_path(relative),
                    "build it first");
}

std::string takt_command() {
    return product_path("bin/takt");
}

std::string agent_library() {
    return product_path("lib/libtakt.so");
}

std::string agent_flag(const std::string &options) {
    return "-agentpath:" + agent_library() + (options.empty() ? "" : "=" + options);
}

std::string jdk_home(int release) {
    static std::mutex lock;
    static std::map<int, std::string> homes;
    std::lock_guard<std::mutex> guard(lock);
    std::string &home = homes[release];
    if (home.empty())
        home =
            lines_of(output_of({source_path("scripts/find-jdk"), std::to_string(release)})).at(0);
    return home;
}

std::string java(int release) {
    return jdk_home(release) + "/bin/java";
}

std::string jars(const std::string &set) {
    std::string list =
        existing(TAKT_CACHE_DIR "/jars/" + set + ".classpath", "run scripts/fetch-jars " + set);
    return lines_of(read_file(list)).at(0);
}

std::string fetched(const std::string &set) {
    output_of({source_path("scripts/fetch-jars"), set}, {"", {}, std::chrono::seconds(900)});
    return jars(set);
}

void compile_kotlin(const std::string &source, const std::string &class_path,
                    const std::string &out) {
    output_of({java(), "-XX:TieredStopAtLevel=1", "-cp", fetched("kotlinc"),
               "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib", "-no-reflect", "-cp",
               class_path, "-d", out, source_path(source)});
}

std::string program(const std::string &name) {
    std::string folder = build_path("programs/" + name);
    existing(folder + "/.compiled", "build the target program_" + name);
    return folder;
}

std::string class_path(const std::vector<std::string> &parts) {
    std::string joined;
    for (const std::string &part : parts)
        joined += (joined.empty() ? "" : ":") + part;
    return joined;
}

} // namespace takt::test
