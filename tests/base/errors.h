/* takt_error and takt_buffer as strings, for tests. */
#ifndef TAKT_TESTS_BASE_ERRORS_H
#define TAKT_TESTS_BASE_ERRORS_H

#include <string>

extern "C" {
#include "base/buffer.h"
#include "base/error.h"
}

namespace takt::test {

/* Consumes the error. "" for success. */
inline std::string sentence(takt_error error) {
    std::string text = error ? takt_error_text(error) : "";
    takt_error_free(error);
    return text;
}

/* Consumes the buffer. */
inline std::string take(takt_buffer &buffer) {
    const char *text = takt_buffer_text(&buffer);
    std::string copy(text, buffer.size);
    takt_buffer_free(&buffer);
    return copy;
}

inline std::string appended(void (*append)(takt_buffer *, const char *), const std::string &text) {
    takt_buffer buffer{};
    append(&buffer, text.c_str());
    return take(buffer);
}

} // namespace takt::test
#endif
