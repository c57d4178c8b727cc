#include "tests/support/json.h"

#include <jansson.h>
#include <stdexcept>

namespace takt::test {
namespace {
constexpr size_t quoted_length = 500;
}

Json::Json(json_t *owned) : value_(owned, json_decref) {}

Json Json::parse(const std::string &text) {
    json_error_t error;
    json_t *value = json_loadb(text.data(), text.size(),
                               JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
    if (value == nullptr)
        throw std::runtime_error("not JSON (" + std::string(error.text) +
                                 "): " + text.substr(0, quoted_length));
    return Json(value);
}

void Json::require(bool holds, const std::string &what) const {
    if (!holds)
        throw std::runtime_error("expected " + what + " in " + dump().substr(0, quoted_length));
}

bool Json::has(const std::string &key) const {
    return json_object_get(value_.get(), key.c_str()) != nullptr;
}

Json Json::operator[](const std::string &key) const {
    require(has(key), "the key \"" + key + "\"");
    return Json(json_incref(json_object_get(value_.get(), key.c_str())));
}

std::vector<Json> Json::items() const {
    require(json_is_array(value_.get()), "an array");
    std::vector<Json> all;
    for (size_t i = 0; i < json_array_size(value_.get()); i++)
        all.push_back(Json(json_incref(json_array_get(value_.get(), i))));
    return all;
}

bool Json::is_null() const {
    return json_is_null(value_.get());
}

bool Json::boolean() const {
    require(json_is_boolean(value_.get()), "true or false");
    return json_is_true(value_.get());
}

int64_t Json::integer() const {
    require(json_is_integer(value_.get()), "an integer");
    return json_integer_value(value_.get());
}

double Json::number() const {
    require(json_is_number(value_.get()), "a number");
    return json_number_value(value_.get());
}

std::string Json::text() const {
    require(json_is_string(value_.get()), "a string");
    return {json_string_value(value_.get()), json_string_length(value_.get())};
}

std::string Json::dump() const {
    size_t flags = JSON_ENCODE_ANY | JSON_COMPACT;
    std::string text(json_dumpb(value_.get(), nullptr, 0, flags), '\0');
    json_dumpb(value_.get(), text.data(), text.size(), flags);
    return text;
}

} // namespace takt::test
