package generated;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A few parties, each on a host, that use a few shared things at once. */
final class Program {
    static final int STEPS = 60;

    final Party main;
    private final AtomicInteger ticks = new AtomicInteger();
    private final List<Shared> chores = new ArrayList<>();
    private final List<Shared> endings = new ArrayList<>();

    Program(long seed) {
        main = new Party(this, seed);
    }

    /** What callbacks do: the result shows when each ran, on whichever thread. */
    int tick() {
        int tick = ticks.incrementAndGet();
        if (tick % 16 == 0)
            Thread.yield();
        return tick;
    }

    /** For main to do now and then, until the parties are done. */
    void meanwhile(Shared chore) {
        chores.add(chore);
    }

    void atEnd(Shared ending) {
        endings.add(ending);
    }

    <T extends ExecutorService> T own(T pool) {
        atEnd(party -> pool.shutdownNow());
        return Census.count(pool);
    }

    String run(List<Choice<Shared>> kinds, List<Choice<Host>> hosts) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> tick());
        Shared[] shared = new Shared[kinds.size()];
        for (int i = 0; i < shared.length; i++)
            shared[i] = kinds.get(i).maker.make(main);
        Party[] parties = new Party[2 + main.pick(3)];
        List<Runnable> starts = new ArrayList<>();
        CountDownLatch done = new CountDownLatch(parties.length);
        StringBuilder result = new StringBuilder();
        for (int i = 0; i < parties.length; i++) {
            Party party = parties[i] = main.another();
            Choice<Host> choice = main.oneOf(hosts);
            Host host = choice.maker.make(main);
            starts.add(() -> party.start(host, Shared.anyOf(shared), done::countDown));
            result.append(' ').append(choice);
        }
        starts.forEach(Runnable::run);
        while (!done.await(2, TimeUnit.MILLISECONDS)) {
            for (Party party : parties)
                party.interruptIfWaiting();
            chores.forEach(main::attempt);
        }
        for (Shared ending : endings)
            ending.use(main);
        main.note(tick());
        for (Party party : parties) {
            party.printNotes();
            result.append(' ').append(party);
        }
        return result + " " + main;
    }
}
