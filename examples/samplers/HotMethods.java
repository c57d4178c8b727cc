import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import takt.api.Sample;
import takt.api.Sampler;

/**
 * Prints the five hottest methods, and samples less often in a method that it has seen a lot of.
 *
 * <pre>
 * javac -cp build/lib/takt-api.jar -d classes examples/samplers/HotMethods.java
 * takt profile --sampler HotMethods -- java -cp classes:app.jar Main
 * </pre>
 */
public final class HotMethods implements Sampler {
    private static final long WELL_KNOWN = 10_000_000;
    private static final long CLOSELY = 100_003;
    private static final long LOOSELY = 1_000_003;

    private final Map<String, Long> costs = new ConcurrentHashMap<>();

    @Override
    public long sample(Sample sample) {
        String method = sample.stack().isEmpty() ? sample.owner() : sample.stack().get(0);
        return costs.merge(method, sample.bytecodes(), Long::sum) < WELL_KNOWN ? CLOSELY : LOOSELY;
    }

    @Override
    public void end() {
        costs.entrySet()
            .stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .limit(5)
            .forEach(cost -> System.err.println(cost.getValue() + " " + cost.getKey()));
    }
}
