/* A mask holds on every road from a run to a reader. */
#include "tests/cli/command_fixture.h"

namespace takt::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Masking : public CommandFixture {
  protected:
    std::string said(const Args &arguments) {
        Result result = takt(arguments);
        EXPECT_LE(result.status, 1) << result;
        return result.out + result.err;
    }

    /* What a page holds of the run, after what the command says of it. */
    std::string page(const Args &source) {
        Result result = takt(Args{"view", "-o", "page.html"} + source);
        EXPECT_EQ(result.status, 0) << result;
        std::string whole = read_file(folder / "page.html");
        size_t start = whole.find("\"about\":{");
        return lines_of(result.err).back() +
               whole.substr(start, whole.find("</script>", start) - start);
    }

    void expect_fields_masked(const std::string &text) {
        EXPECT_FALSE(contains(text, "hush")) << text.substr(text.find("hush") - 100, 200);
        for (const char *shown :
             {R"(Deposit(Key(\"open-owner\", ***), \"open-note\", ***))",
              R"(Map(\"open-shelf\" -\u003e List(Key(\"open-owner\", ***))))", "open-label"})
            EXPECT_TRUE(contains(text, shown)) << shown;
    }

    const Args vault = {"--", java(), "-cp", class_path({program("vault"), jars("pekko-1.1")}),
                        "Vault"};
    const Args seeded = {"record", "--seed=1", "--no-profile"};
    const Args mask = {"--mask", "secret"};
    const Args look = {"--batch", "-ex", "goto failure", "-ex", "state clerk", "-ex", "history 99"};
};

TEST_F(Masking, AReadingCommandHidesWhatATraceHasStored) {
    said(seeded + Args{"--state"} + vault);
    ASSERT_THAT(page({"run.takt"}), AllOf(HasSubstr("hush-nested"), HasSubstr("printed lines")));
    expect_fields_masked(page(Args{"run.takt"} + mask));
    write_file(folder / "takt.json", R"({"mask": ["Key.secret", "Vault.*.secret"]})");
    expect_fields_masked(page({"run.takt", "--config", "takt.json"}));
    EXPECT_THAT(
        page({"run.takt", "--mask", "Key.secret"}),
        AllOf(HasSubstr("hush-message"), HasSubstr("hush-field"), Not(HasSubstr("hush-nested"))));

    for (const Args &command : std::vector<Args>{{"info", "run.takt"},
                                                 {"report", "run.takt", "--format=json"},
                                                 {"export", "run.takt", "--format=sqlite"},
                                                 Args{"debug", "run.takt"} + look}) {
        std::string text = said(command + mask);
        EXPECT_FALSE(contains(text, "hush")) << command[0];
        EXPECT_TRUE(contains(text, "IllegalStateException: *** in /user/clerk")) << command[0];
        EXPECT_TRUE(contains(said(command + mask + Args{"--show-text"}), "robbed")) << command[0];
    }
    EXPECT_THAT(said(Args{"debug", "run.takt", "--show-text"} + mask + look),
                AllOf(HasSubstr("secret = ***"), HasSubstr("prints took")));

    said(Args{"merge", "run.takt", "-o", "merged.takt"} + mask);
    said(Args{"debug", "run.takt", "--batch", "-ex", "save saved.takt"} + mask);
    for (const char *copy : {"merged.takt", "saved.takt"}) {
        expect_fields_masked(page({copy, "--show-text"}));
        EXPECT_EQ(info(copy)["mask"].items().at(0).text(), "secret");
    }
    EXPECT_THAT(said(Args{"replay", "saved.takt", "--no-profile"} + vault),
                HasSubstr("no divergence"));
}

TEST_F(Masking, ATraceRemembersItsMasks) {
    EXPECT_THAT(said(Args{"record"} + mask + vault), HasSubstr("IllegalStateException: ***"));
    EXPECT_FALSE(contains(said({"export", "run.takt", "--format=sqlite"}), "hush"));
    std::string replayed = page(Args{"run.takt", "--no-profile"} + vault);
    expect_fields_masked(replayed);
    EXPECT_TRUE(contains(replayed, "exceptions' messages are left out"));

    said(Args{"replay", "run.takt", "--no-profile", "--state", "-o", "replay.takt"} + vault);
    said(Args{"shrink", "run.takt", "--state", "--runs=2"} + vault);
    said(Args{"explore", "--from", "run.takt", "--state", "--runs=2", "--jobs=1"} + vault);
    for (const char *trace : {"replay.takt", "shrunk.takt", "again.takt"})
        EXPECT_THAT(said(Args{"debug", trace, "--show-text"} + look), HasSubstr("secret = ***"));
}

TEST_F(Masking, ASearchLeavesOutPrintedLines) {
    const Args once = Args{"--runs=1", "--"} + guest({"exit", "3"});
    EXPECT_THAT(said(Args{"explore", "--outcomes", "--fail-on=^s"} + mask + once),
                AllOf(HasSubstr("| ***"), HasSubstr("printed: ***"), Not(HasSubstr("sum "))));
    EXPECT_THAT(said(Args{"shrink", "fail.takt"} + once),
                AllOf(HasSubstr("status 3"), Not(HasSubstr("sum "))));
    EXPECT_THAT(said(Args{"shrink", "fail.takt", "--show-text"} + once), HasSubstr("| sum "));
}

TEST_F(Masking, ALiveProgramIsMaskedToo) {
    expect_fields_masked(page(Args{"--seed=1", "--no-profile"} + mask + vault));

    Process service(Args{takt_command(), "record", "--window=1m", "--state", "--listen=app.sock"} +
                        vault + Args{"stay"},
                    launch);
    service.wait_for_output("took");
    EXPECT_THAT(said(Args{"debug", "app.sock", "--batch", "-ex", "state clerk"} + mask),
                AllOf(HasSubstr("Key(\"open-owner\", ***)"), Not(HasSubstr("hush"))));
    said(Args{"dump", "app.sock", "-o", "dump.takt"} + mask);
    std::string dumped = page({"dump.takt", "--show-text"});
    EXPECT_TRUE(contains(dumped, "open-label"));
    EXPECT_FALSE(contains(dumped, "hush"));
}

TEST_F(Masking, APageSaysThatItHoldsAnExceptionsMessage) {
    said(seeded + vault);
    EXPECT_THAT(said({"view", "run.takt", "-o", "page.html"}),
                AllOf(HasSubstr("It holds exceptions' messages"), Not(HasSubstr("no state"))));
    EXPECT_THAT(page(Args{"run.takt"} + mask),
                AllOf(HasSubstr("only names, order and costs"), Not(HasSubstr("hush"))));
    EXPECT_THAT(said({"report", kept, "--format=html", "-o", "profile.html"}),
                HasSubstr("holds only names and costs"));
}

TEST_F(Masking, ATraceOfFormat1IsMaskedToo) {
    EXPECT_THAT(said({"debug", source_path("tests/cli/format-1/parallel.takt"), "--mask",
                      "Philosopher.meals", "--batch", "-ex", "goto 189", "-ex", "state Kant", "-ex",
                      "state /user/table"}),
                AllOf(HasSubstr("name = \"Kant\"\nmeals = ***"), HasSubstr("List(\"Arendt\", ")));
}

} // namespace
} // namespace takt::test
