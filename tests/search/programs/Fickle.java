package bugs;

import java.io.File;
import java.security.SecureRandom;
import java.security.Security;
import java.util.concurrent.CompletableFuture;

/** Fails for reasons that no schedule decides. */
public final class Fickle {
    private Fickle() {}

    private static final class Starter {
        static final Thread THREAD = new Thread();

        static {
            THREAD.start();
        }
    }

    /** Counts in the working folder, across JVMs. */
    private static int countRunInFolder() throws Exception {
        int run = 1;
        while (!new File("run-" + run).createNewFile())
            run++;
        return run;
    }

    /** Counts in a place that a warm JVM does not put back. */
    private static int countRunInJvm() {
        String before = Security.getProperty("runs");
        int run = before == null ? 1 : Integer.parseInt(before) + 1;
        Security.setProperty("runs", String.valueOf(run));
        return run;
    }

    private static void fail(String words) {
        System.out.println(words);
        System.err.println("giving up");
        System.exit(3);
    }

    /** Does each of these in turn. */
    private static void act(String[] deeds) throws Exception {
        for (String deed : deeds) {
            if (deed.equals("secret"))
                new SecureRandom().nextInt();
            if (deed.equals("initialiser"))
                Starter.THREAD.join();
            if (deed.equals("task"))
                CompletableFuture.runAsync(() -> {}, work -> new Thread(work).start()).get();
        }
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("once") && countRunInFolder() == Integer.parseInt(args[1])) {
            for (int line = 0; line < 30000; line++)
                System.out.println("a long preamble, which is more than a search keeps of it");
            fail("the last words");
        }
        if (args[0].equals("always"))
            System.exit(1 + countRunInFolder() % 100);
        if (args[0].equals("worn") && countRunInJvm() > 4)
            fail("worn out");
        if (args[0].equals("worn-or-unlucky") && (Unruly.secondWins() | countRunInJvm() > 2))
            fail("worn out or unlucky");
        if (args[0].equals("until") && countRunInFolder() <= Integer.parseInt(args[1]))
            fail("too early");
        act(args);
    }
}
