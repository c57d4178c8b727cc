/* A program does the same with the agent as without it: in every mode, whatever the JVM is put
 * through and whoever else is in it. */
#include <filesystem>
#include <functional>
#include <gmock/gmock.h>

#include "tests/agent/profiled.h"

namespace takt::test {
namespace {

using testing::HasSubstr;

const Args checks = {"-Xcheck:jni", "-Xverify:all"};

std::string tool(const std::string &name, int jdk = 17) {
    return jdk_home(jdk) + "/bin/" + name;
}

Args strain(const std::string &name) {
    return {"-cp", program("hosts"), "hosts.Strains", name};
}

Args actors(const std::string &name) {
    return {"-cp", class_path({program("actors-pekko"), jars("pekko-1.1")}), "actors." + name};
}

class Host : public testing::Test {
  protected:
    /* `rest` follows the JVM's flags. After each run, `check` may look at what else it left. */
    void expect_unchanged(const Args &rest, int jdk = 17, const std::function<void()> &check = {}) {
        Result alone = run(launcher(jdk) + rest);
        ASSERT_EQ(alone.status, 0) << alone;
        ASSERT_NE(alone.out, "") << alone;
        for (const std::string &mode : modes) {
            SCOPED_TRACE(mode + " on JDK " + std::to_string(jdk));
            std::filesystem::remove(trace);
            std::filesystem::remove(by_product);
            Result guest = run(launcher(jdk) + Args{agent_flag(mode + ",out=" + trace)} + rest);
            EXPECT_EQ(guest.status, 0) << guest;
            EXPECT_EQ(guest.out, alone.out) << guest;
            EXPECT_EQ(guest.err, alone.err) << guest;
            expect_whole_trace();
            if (check)
                check();
        }
    }

    Args launcher(int jdk) const {
        return Args{java(jdk)} + debugger;
    }

    void expect_whole_trace() const {
        Json report = Profile(trace).report();
        EXPECT_TRUE(report["complete"].boolean());
        EXPECT_EQ(report["unrewritten"].dump(), "[]");
        EXPECT_THAT(Profile(trace).collapsed(), HasSubstr(".afterwards"));
    }

    TempFolder folder;
    const std::string trace = folder / "run.takt";
    const std::string by_product = folder / "by-product.jfr";
    Args modes = {"interval=50k", "record,interval=50k", "seed=1,interval=50k"};
    Args debugger;
};

TEST_F(Host, WaitsThatThrowPassTheJvmsChecks) {
    for (int jdk : by_tier<std::vector<int>>({17}, {17}, {8, 11, 17, 21, 25}))
        expect_unchanged(checks + strain("everyday"), jdk);
}

TEST_F(Host, BesideFlightRecorder) {
    const Args rest =
        Args{"-XX:StartFlightRecording=filename=" + by_product, "-Xlog:jfr+startup=off"} +
        strain("everyday");
    for (int jdk : by_tier<std::vector<int>>({17}, {17}, {17, 25}))
        expect_unchanged(rest, jdk, [&] {
            EXPECT_THAT(
                output_of({tool("jfr", jdk), "print", "--events", "jdk.ThreadStart", by_product}),
                HasSubstr("hosts.Strains.interrupt"));
        });
}

/* The rest are for the full tier. The parameter is the JDK. */
class OnAJdk : public Host, public testing::WithParamInterface<int> {};
class OnJdk17 : public OnAJdk {};

std::vector<int> in_full_tier(const std::vector<int> &jdks) {
    return by_tier<std::vector<int>>({}, {}, jdks);
}

INSTANTIATE_TEST_SUITE_P(Host, OnAJdk, testing::ValuesIn(in_full_tier({8, 25})),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Host, OnJdk17, testing::ValuesIn(in_full_tier({17})),
                         testing::PrintToStringParamName());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(OnAJdk);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(OnJdk17);

TEST_P(OnAJdk, ActorsAndTheirReplaysPassTheJvmsChecks) {
    for (const char *mode : {"record,state,interval=50k", "seed=1,state,exact"}) {
        Args rest = checks + actors("Supervision");
        Profiled recorded(mode, rest, GetParam());
        Profiled replayed("state,replay=" + recorded.trace(), rest, GetParam());
        for (const Result &result : {recorded.result, replayed.result})
            EXPECT_THAT(result.out + result.err, testing::Not(HasSubstr("WARNING in native")));
        EXPECT_THAT(recorded.result.out, testing::Not(HasSubstr("JNI local refs")));
        EXPECT_EQ(replayed.report()["control"].text(), "full");
    }
}

TEST_P(OnAJdk, EachCollector) {
    Args own = GetParam() == 8 ? Args{"ConcMarkSweep"} : Args{"Serial", "Parallel", "G1", "Z"};
    if (GetParam() > 8)
        own.push_back("Shenandoah");
    for (const std::string &name : own)
        expect_unchanged(Args{"-XX:+Use" + name + "GC", "-Xmx64m"} + strain("garbage"), GetParam());
}

TEST_P(OnAJdk, OutOfMemory) {
    modes.push_back("exact");
    expect_unchanged(Args{"-Xcheck:jni", "-Xmx32m"} + strain("heap"), GetParam(), [&] {
        EXPECT_THAT(Profile(trace).causes(), testing::Contains("out-of-memory"));
    });
}

TEST_P(OnAJdk, StackOverflow) {
    modes.push_back("exact");
    expect_unchanged(Args{"-Xcheck:jni", "-Xss512k"} + strain("stack"), GetParam(), [&] {
        EXPECT_THAT(Profile(trace).causes(), testing::Contains("stack-overflow"));
    });
}

TEST_P(OnAJdk, ClassUnloading) {
    expect_unchanged(Args{"-XX:MaxMetaspaceSize=24m"} + strain("unloading"), GetParam());
}

TEST_P(OnJdk17, TenThousandShortThreads) {
    expect_unchanged(strain("threads"));
}

TEST_P(OnJdk17, BesideAsyncProfiler) {
    output_of({tool("jar"), "xf", jars("async-profiler")}, {folder.path()});
    std::string machine = output_of({"uname", "-m"}) == "aarch64\n" ? "arm64" : "x64";
    std::string profiler =
        "-agentpath:" + folder / ("linux-" + machine + "/libasyncProfiler.so") +
        "=start,quiet,event=itimer,interval=1ms,alloc=1m,loglevel=error,file=" + by_product;
    expect_unchanged(Args{profiler} + strain("garbage"), 17, [&] {
        for (const char *event : {"jdk.ExecutionSample", "jdk.ObjectAllocation*"})
            EXPECT_THAT(output_of({tool("jfr"), "print", "--events", event, by_product}),
                        HasSubstr("Strains.makeGarbage"));
    });
}

TEST_P(OnJdk17, UnderAJavaDebuggerThatSeesTheSameLinesAndVariables) {
    debugger = {"-cp", program("debugging"), "debugging.Stepper"};
    modes.push_back("exact");
    expect_unchanged({"-cp", program("hosts")});
}

TEST_P(OnJdk17, InAModule) {
    write_file(folder / "module-info.java", "module strains {}");
    output_of({tool("javac"), "-d", folder / "strains", folder / "module-info.java",
               source_path("tests/agent/programs/hosts/Strains.java")});
    expect_unchanged(checks + Args{"--limit-modules", "java.base", "-p", folder / "strains", "-m",
                                   "strains/hosts.Strains", "everyday"});
}

TEST_P(OnJdk17, WithItsActorLibraryInANestedJar) {
    namespace fs = std::filesystem;
    fs::create_directories(folder / "fat/BOOT-INF/lib");
    fs::copy(program("actors-pekko"), folder / "fat/BOOT-INF/classes", fs::copy_options::recursive);
    for (const std::string &jar : split(jars("pekko-actor"), ':'))
        fs::copy(jar, folder / "fat/BOOT-INF/lib");
    output_of({tool("jar"), "xf", fetched("spring-loader")}, {folder / "fat"});
    write_file(folder / "manifest",
               "Main-Class: org.springframework.boot.loader.launch.JarLauncher\n"
               "Start-Class: actors.Stashing\n");
    output_of(
        {tool("jar"), "c0fm", folder / "fat.jar", folder / "manifest", "-C", folder / "fat", "."});
    const Args rest = {"-jar", folder / "fat.jar"};
    for (const char *mode : {"record,interval=50k", "seed=1,interval=50k"}) {
        Profiled recorded(mode, rest, 17);
        EXPECT_THAT(recorded.result.out, HasSubstr("committed writer3.4"));
        Profiled replayed("replay=" + recorded.trace(), rest, 17);
        EXPECT_EQ(replayed.result.out, recorded.result.out);
        Json report = replayed.report();
        EXPECT_EQ(report["control"].text(), "full") << report["uncontrolled"].dump();
        EXPECT_THAT(report["actors"].dump(), HasSubstr("actors.Stashing"));
    }
}

TEST_P(OnJdk17, WrittenInKotlin) {
    compile_kotlin("tests/agent/programs/kotlin/Awkward.kt", fetched("kotlin"), folder / "classes");
    modes.push_back("exact");
    expect_unchanged(
        checks + Args{"-cp", class_path({folder / "classes", jars("kotlin")}), "hosts.AwkwardKt"});
}

class RealProgram : public testing::TestWithParam<int> {
  protected:
    using Files = std::map<std::string, std::string>;

    /* `command` runs twice in a folder that holds `inputs`. */
    void expect_same_results(const Args &command, const Files &inputs, const std::string &frame) {
        auto results = [&](const Args &prefix) {
            TempFolder folder;
            for (const auto &[name, bytes] : inputs) {
                std::filesystem::create_directories(
                    std::filesystem::path(folder / name).parent_path());
                write_file(folder / name, bytes);
            }
            std::filesystem::create_directory(folder / "out");
            Launch launch{folder.path(), {"JAVA_HOME=" + jdk_home(GetParam())}};
            Files left = {{"standard output", output_of(prefix + command, launch)}};
            for (const auto &file : std::filesystem::recursive_directory_iterator(folder / "out"))
                if (file.is_regular_file())
                    left[file.path().string().substr(folder.path().size())] =
                        read_file(file.path());
            return left;
        };
        TempFolder traces;
        Files alone = results({});
        ASSERT_TRUE(alone.size() > 1 || !alone.begin()->second.empty());
        EXPECT_TRUE(results({takt_command(), "profile", "-o", traces / "run.takt", "--"}) == alone);
        Profile profile(traces / "run.takt");
        EXPECT_TRUE(profile.report()["complete"].boolean());
        EXPECT_THAT(profile.collapsed(), HasSubstr(frame));
    }

    const std::string source = read_file(source_path("tests/agent/programs/hosts/Strains.java"));
};

INSTANTIATE_TEST_SUITE_P(Host, RealProgram, testing::ValuesIn(in_full_tier({8, 25})),
                         testing::PrintToStringParamName());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(RealProgram);

TEST_P(RealProgram, Javac) {
    expect_same_results({tool("javac", GetParam()), "-d", "out", "Strains.java"},
                        {{"Strains.java", source}}, "com.sun.tools.javac.");
}

TEST_P(RealProgram, Maven) {
    const std::string pom = R"(<project><modelVersion>4.0.0</modelVersion>
        <groupId>hosts</groupId><artifactId>strains</artifactId><version>1</version>
        <properties>
          <maven.compiler.source>8</maven.compiler.source>
          <maven.compiler.target>8</maven.compiler.target>
        </properties>
        <build><outputDirectory>out</outputDirectory></build></project>)";
    expect_same_results({"mvn", "--batch-mode", "--quiet", "compile"},
                        {{"pom.xml", pom}, {"src/main/java/hosts/Strains.java", source}},
                        "org.apache.maven.");
}

TEST_P(RealProgram, TheScalaCompiler) {
    expect_same_results(
        {java(GetParam()), "-cp", jars("scalac"), "scala.tools.nsc.Main", "-usejavacp", "-d", "out",
         "Locks.scala"},
        {{"Locks.scala", read_file(source_path("tests/transform/subjects/ScalaLocks.scala"))}},
        "scala.tools.nsc.");
}

TEST_P(RealProgram, H2) {
    const std::string script =
        "CREATE TABLE t AS SELECT x AS id, MOD(x * 7919, 101) AS kind FROM SYSTEM_RANGE(1, "
        "20000);\n"
        "CREATE INDEX by_kind ON t(kind);\n"
        "UPDATE t SET kind = kind + 1 WHERE MOD(id, 3) = 0;\n"
        "SELECT kind, COUNT(*), SUM(id) FROM t GROUP BY kind ORDER BY kind;\n";
    expect_same_results({java(GetParam()), "-cp", jars("workloads"), "org.h2.tools.RunScript",
                         "-url", "jdbc:h2:./data", "-script", "script.sql", "-showResults"},
                        {{"script.sql", script}}, "org.h2.");
}

} // namespace
} // namespace takt::test
