package workloads;

import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Searches a server log with java.util.regex. */
public final class Regex implements LongSupplier {
    private static final String[] PATTERNS = {
        "[\\w.]+@\\w+\\.(?:test|example)", "(?:\\d{1,3}\\.){3}\\d{1,3}",
        "\"(GET|POST) (/\\w+)+\" [45]\\d\\d", "(?i)\\b(\\w\\w)\\w*\\1\\b"};

    private final StringBuilder log = new StringBuilder();

    public Regex() {
        int line = 0;
        for (String word : Words.list(500)) {
            line++;
            log.append("192.0.2." + line % 256 + " " + word + "@mail.test \"" +
                       (line % 3 == 0 ? "POST" : "GET") + " /shop/" + word + "\" " +
                       (200 + line % 4 * 100) + "\n");
        }
    }

    @Override
    public long getAsLong() {
        String text = log.toString();
        long matched = text.replaceAll("\\s+", "_").length();
        for (String pattern : PATTERNS) {
            for (Matcher matcher = Pattern.compile(pattern).matcher(text); matcher.find();) {
                matched += matcher.group().length();
            }
        }
        return matched;
    }
}
