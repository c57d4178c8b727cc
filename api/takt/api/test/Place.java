package takt.api.test;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;

/** Where a test's trace goes, and the command that runs that test alone. */
final class Place {
    private static final int LONGEST_NAME = 80;

    private final String suite;
    private final String method;
    private final String test;

    /** {@code method} is null in ScalaTest. {@code test} is what the framework knows it by. */
    Place(Class<?> suite, String method, String test) {
        this.suite = suite.getName();
        this.method = method;
        this.test = test;
    }

    private static boolean isGradle() {
        return System.getProperty("org.gradle.test.worker") != null;
    }

    /** A name that is free. An earlier failure keeps its own, by which a pin may know it. */
    File newTrace() throws IOException {
        File folder =
            new File(System.getProperty("takt.traces", isGradle() ? "build/takt" : "target/takt"));
        Files.createDirectories(folder.toPath());
        String name = (method != null ? method : test).replaceAll("[^A-Za-z0-9_]+", "-");
        // Tests with parameters share a method, and long names may share their start.
        String stem = String.format("%s.%s-%04x", suite.replace('$', '.'),
                                    name.substring(0, Math.min(name.length(), LONGEST_NAME)),
                                    test.hashCode() & 0xffff);
        File trace = new File(folder, stem + ".takt");
        for (int number = 2; trace.exists(); number++)
            trace = new File(folder, stem + "." + number + ".takt");
        return trace.getAbsoluteFile();
    }

    String command(String verb, File trace) {
        return "takt " + verb + " " + quoted(trace.getPath()) + " -- " + buildCommand();
    }

    private String buildCommand() {
        if (method != null && isGradle())
            return "gradle test " + quoted("--tests=" + suite + "." + method);
        if (method != null && System.getProperty("surefire.test.class.path") != null)
            return "mvn test " + quoted("-Dtest=" + suite + "#" + method);
        if (method == null && System.getProperty("sun.java.command", "").contains("sbt"))
            return "sbt " + quoted("testOnly " + suite + " -- -t \"" + test + "\"");
        return "COMMAND-THAT-RUNS-THIS-TEST";
    }

    private static String quoted(String word) {
        return word.matches("[-A-Za-z0-9_./=#]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
