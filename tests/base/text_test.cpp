#include <gtest/gtest.h>
#include <random>

#include "tests/base/errors.h"

extern "C" {
#include "base/json_file.h"
#include "base/text.h"
}

namespace takt::test {
namespace {

TEST(Text, JavasSurrogatePairsBecomeOneCodePoint) {
    EXPECT_EQ(appended(takt_text_append_utf8, "a\xed\xa0\xbd\xed\xb8\x80z"), "a\U0001F600z");
}

TEST(Text, BytesThatMakeNoSenseAreReplaced) {
    for (const char *bad : {"\xff", "\x80", "\xc3", "\xed\xa0\xbd", "\xed\xb8\x80", "\xc0\x80"})
        EXPECT_EQ(appended(takt_text_append_utf8, std::string(bad) + "é"), "\uFFFDé");
}

TEST(Text, ATerminalGetsNoControlCharacters) {
    EXPECT_EQ(appended(takt_text_append_terminal, "é\x1b[2J\r\n\u009b\u202e"),
              R"(é\x1b[2J\x0d\n\x9b\u202e)");
}

TEST(Text, AWordHasNoWhiteSpace) {
    EXPECT_EQ(appended(takt_text_append_word, "a b\tc\nd\u00a0e\u2003é"), "a_b_c_d_e_é");
}

TEST(Text, AShellWordIsQuotedOnlyIfItMustBe) {
    EXPECT_EQ(appended(takt_text_append_shell, "-Da=b/c.jar"), "-Da=b/c.jar");
    EXPECT_EQ(appended(takt_text_append_shell, "it's $(x) *"), R"('it'\''s $(x) *')");
    EXPECT_EQ(appended(takt_text_append_shell, ""), "''");
}

TEST(Text, AnyBytesGiveJsonThatIsSafeInAScript) {
    std::mt19937 random(2);
    for (int round = 0; round < 5000; round++) {
        std::string text;
        for (size_t left = random() % 10; left > 0; left--)
            text += random() % 2 ? "\xed\xa0\xb0\xf4\x90\xc0\x80<\"\\"[random() % 10]
                                 : char(1 + random() % 255);
        std::string json = appended(takt_text_append_json, text);
        ASSERT_EQ(json.find('<'), std::string::npos);
        json_t *parsed = json_loads(json.c_str(), JSON_DECODE_ANY, nullptr);
        ASSERT_NE(parsed, nullptr) << json;
        EXPECT_EQ(json_string_value(parsed), appended(takt_text_append_utf8, text));
        json_decref(parsed);
    }
}

} // namespace
} // namespace takt::test
