/* Runs one JVM under the agent, and reads what it wrote through the command. */
#ifndef TAKT_TESTS_AGENT_PROFILED_H
#define TAKT_TESTS_AGENT_PROFILED_H

#include <map>
#include <set>

#include "tests/support/files.h"
#include "tests/support/json.h"
#include "tests/support/process.h"
#include "tests/support/setup.h"

namespace takt::test {

using Costs = std::map<std::string, int64_t>;

/* Sums lines of the form `key number`. */
Costs parse_costs(const std::string &lines);

/* What follows the JVM's flags, for a main class of tests/agent/programs/subjects. */
Args subject(const std::string &name, const Args &arguments = {});

/* The JDKs that a test of something version-dependent runs on, in this tier. */
std::vector<int> tested_jdks();

class Profile {
  public:
    explicit Profile(std::string trace);

    const std::string &trace() const {
        return trace_;
    }
    Json report() const;
    std::string collapsed() const;
    Costs stacks() const;
    /* Self cost, by `pkg.Class.method`. */
    Costs methods() const;
    /* The kinds under `uncontrolled`. */
    std::set<std::string> causes() const;

  private:
    std::string trace_;
};

/* `java -agentpath:...=options rest...`, which must exit with `status`. */
class Profiled : private TempFolder, public Profile {
  public:
    Profiled(const std::string &options, const Args &rest, int jdk = 17, int status = 0);

    Result result;
};

} // namespace takt::test
#endif
