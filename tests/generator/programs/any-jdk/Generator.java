package generated;

import java.util.ArrayList;
import java.util.List;

/**
 * Runs seeded random concurrent programs, and prints what each party saw, and digests of that.
 *
 * <p>Usage: Generator FIRST_SEED COUNT. A seed fixes what is shared, where the parties run and what
 * they try; their order is left to the machine. -Dkinds and -Dhosts are regular expressions that
 * narrow the choice.
 */
public final class Generator {
    private Generator() {}

    static List<Choice<Shared>> kinds() throws ReflectiveOperationException {
        Choices<Shared> kinds = new Choices<>();
        Atomics.addTo(kinds);
        Containers.addTo(kinds);
        Synchronizers.addTo(kinds);
        Tasks.addTo(kinds);
        Monitors.addTo(kinds);
        Caches.addTo(kinds);
        Actors.addTo(kinds);
        if (Choices.JDK >= 11)
            Class.forName("generated.Jdk11").getMethod("addTo", Choices.class).invoke(null, kinds);
        return kinds.matching(System.getProperty("kinds", ".*"));
    }

    static List<Choice<Host>> hosts() {
        return Host.all().matching(System.getProperty("hosts", ".*"));
    }

    public static void main(String[] arguments) throws Exception {
        List<Choice<Shared>> kinds = kinds();
        List<Choice<Host>> hosts = hosts();
        long first = Long.parseLong(arguments[0]);
        for (long seed = first; seed < first + Long.parseLong(arguments[1]); seed++) {
            Program program = new Program(seed);
            // Consecutive seeds go through all kinds.
            List<Choice<Shared>> chosen = new ArrayList<>();
            chosen.add(kinds.get((int)(seed % kinds.size())));
            for (int more = program.main.pick(3); more > 0; more--)
                chosen.add(program.main.oneOf(kinds));
            System.out.println("program " + seed + " " + chosen);
            System.out.println(program.run(chosen, hosts));
        }
        System.exit(0);
    }
}
