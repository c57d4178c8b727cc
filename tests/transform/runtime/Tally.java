import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The plainest runtime that keeps the contract of rewrite.h, for one thread. It adds up every cost
 * by calling context, and writes the sums out as the JVM ends.
 */
public final class Tally {
    private static final Map<String, Long> costs = new HashMap<>();
    private static final List<String> names;
    private static String current = "";
    private static long suspensions;

    static {
        try {
            names = Files.readAllLines(Paths.get(System.getProperty("names")));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(Tally::write));
    }

    private Tally() {}

    private static void write() {
        List<String> lines = new ArrayList<>();
        costs.forEach((context, cost) -> lines.add(context + " " + cost));
        try {
            Files.write(Paths.get(System.getProperty("costs")), lines);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String realContext() {
        StringBuilder context = new StringBuilder();
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            String owner = frame.getClassName().replace('.', '/');
            if (owner.startsWith("subjects/"))
                context.insert(0, ";" + owner + "." + frame.getMethodName());
        }
        return context.toString();
    }

    public static void spend(int cost) {
        spend((long)cost);
    }

    public static void spend(long cost) {
        if (suspensions == 0)
            costs.merge(realContext(), cost, Long::sum);
    }

    public static void unwind(int cost) {
        spend(cost);
    }

    public static void unwind(long cost) {
        spend(cost);
    }

    public static long suspend() {
        return suspensions++;
    }

    public static void resume(long saved) {
        if (saved != --suspensions)
            Runtime.getRuntime().halt(4);
    }

    public static Object enter(int id) {
        if (suspensions > 0)
            return null;
        current += ";" + names.get(id);
        return current;
    }

    public static void charge(Object node, int cost) {
        if (node == null)
            return;
        current = (String)node;
        costs.merge(current, (long)cost, Long::sum);
    }

    public static void leave(Object node, int cost) {
        charge(node, cost);
        if (node != null)
            current = current.substring(0, current.lastIndexOf(';'));
    }
}
