/* A profile that frees itself, and its reports as strings. */
#ifndef TAKT_TESTS_ANALYSIS_LOADED_H
#define TAKT_TESTS_ANALYSIS_LOADED_H

#include <stdexcept>

#include "tests/ipc/made_trace.h"
#include "tests/support/files.h"
#include "tests/support/json.h"

extern "C" {
#include "analysis/profile/saved_report.h"
#include "analysis/report/report.h"
}

namespace takt::test {

/* `write` is one of the product's writers, and `arguments` are all of its own but the output. */
template <typename Write, typename... Arguments>
std::string written(Write write, Arguments... arguments) {
    takt_output output{};
    write(arguments..., &output);
    return take(output.text);
}

struct Loaded : takt_profile {
    explicit Loaded(const std::string &file) : takt_profile{} {
        require(takt_profile_load_any(this, file.c_str()));
    }
    Loaded(const std::string &file, takt_profile_depth depth) : takt_profile{} {
        require(takt_profile_load(this, file.c_str(), depth));
    }
    Loaded(const Loaded &) = delete;
    ~Loaded() {
        takt_profile_free(this);
    }

    std::string collapsed() const {
        return written(takt_report_collapsed, this);
    }
    std::string text(takt_grouping by = TAKT_BY_METHOD) const {
        return written(takt_report_text, this, takt_report_style{by, 20});
    }
    Json json() const {
        return Json::parse(written(takt_report_json, this));
    }

  private:
    void require(takt_error error) {
        if (!error)
            return;
        takt_profile_free(this);
        throw std::runtime_error(sentence(error));
    }
};

} // namespace takt::test
#endif
