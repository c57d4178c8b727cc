/* The programs that system tests run, and the JDKs and actor libraries that they run on. */
#ifndef TAKT_TESTS_SYSTEM_SUBJECT_H
#define TAKT_TESTS_SYSTEM_SUBJECT_H

#include <string>
#include <vector>

#include "tests/support/process.h"

namespace takt::test {

struct Platform {
    int jdk = 17;
    std::string library = "pekko-1.1"; /* A set of tests/jars.txt. */
};

const std::vector<int> main_jdks = {17, 25};
const std::vector<int> all_jdks = {8, 11, 17, 21, 25};

struct Subject {
    std::string main_class; /* Of examples/ or tests/programs/. */
    Platform platform = {};
    Args arguments = {};
    Args jvm_flags = {};

    Subject with_flags(const Args &flags) const;
    bool is_example() const;
    std::string class_path() const;
    Args command() const;
    /* Fit for a test's name: `FanIn_jdk17_pekko_1_1`. */
    std::string name() const;
};

std::ostream &operator<<(std::ostream &stream, const Subject &subject);

/* Programs that end by themselves, and print what depends on the order of their turns: first the
 * examples and one program for each basic kind of party, then the rest of the actor library. */
Args basic_programs();
Args further_programs();

/* Each program once, dealt over the `jdks` and the libraries so that all pairs occur. */
std::vector<Subject> dealt_over(const std::vector<int> &jdks, const Args &main_classes);
/* Each program on each of the `jdks`, with every library that it runs on. */
std::vector<Subject> on_every_library(const std::vector<int> &jdks, const Args &main_classes);

} // namespace takt::test
#endif
