/* The rewriter with C++ manners, for tests. Failures throw. */
#ifndef TAKT_TESTS_TRANSFORM_REWRITING_H
#define TAKT_TESTS_TRANSFORM_REWRITING_H

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

extern "C" {
#include "transform/rewrite.h"
}

namespace takt::test {

using Hooks = std::vector<takt_hook>;
using HookSet = std::unique_ptr<takt_hook_set, void (*)(takt_hook_set *)>;

/* A row for every class. */
takt_hook row(takt_hook_kind kind, const char *member, const char *code,
              const char *exit_code = nullptr);
takt_hook call_row(takt_hook_kind kind, const char *call, const char *code);
HookSet hook_set(const Hooks &hooks);

takt_bytes bytes_of(const std::string &text);
std::string text_of(takt_bytes bytes);

struct Rewritten {
    /* Empty if the class stays as it is. */
    std::string bytes;
    std::vector<size_t> matched;
    /* Such as "m()V uncounted: the method would be too large"; the whole class is "*". */
    std::vector<std::string> skips;
};

Rewritten rewrite(const std::string &class_file, const takt_plan &plan);

/* A plan whose counting calls the class Tally. */
struct Rewriting {
    takt_counting counting = TAKT_COUNTING_NONE;
    Hooks hooks = {};
    uint32_t groups = 0;
    std::function<takt_method_choice(const takt_method_view &)> choose = nullptr;
    /* `Class.method` for each id given out. */
    std::vector<std::string> names = {};
    /* `Class.field` for each volatile field of the classes so far. */
    std::set<std::string> volatiles = {};

    Rewritten operator()(const std::string &class_file);
};

/* A class that the build compiled from subjects/, by its simple name. */
std::string subject(const std::string &name);
std::vector<std::string> subject_names();

} // namespace takt::test
#endif
