/* Reads JSON in tests. Bad syntax, a missing key or a wrong type throws, which fails the test.
 *
 * Memory: each value keeps what it needs alive, so a part may outlive its whole. */
#ifndef TAKT_TESTS_SUPPORT_JSON_H
#define TAKT_TESTS_SUPPORT_JSON_H

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

struct json_t;

namespace takt::test {

class Json {
  public:
    static Json parse(const std::string &text);

    bool has(const std::string &key) const;
    Json operator[](const std::string &key) const;
    std::vector<Json> items() const;

    bool is_null() const;
    bool boolean() const;
    int64_t integer() const;
    double number() const;
    std::string text() const;
    std::string dump() const;

  private:
    explicit Json(json_t *owned);
    void require(bool holds, const std::string &what) const;

    std::shared_ptr<json_t> value_;
};

} // namespace takt::test
#endif
