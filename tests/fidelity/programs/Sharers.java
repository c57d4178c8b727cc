package fidelity;

import com.typesafe.config.ConfigFactory;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.apache.pekko.actor.*;

/** Threads that share state in one way, which the argument names. Prints what each saw. */
public final class Sharers {
    private static final AtomicIntegerFieldUpdater<Sharers> TICKETS =
        AtomicIntegerFieldUpdater.newUpdater(Sharers.class, "tickets");

    private volatile int tickets;
    private int guarded;

    private interface Step {
        long take(int round) throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(Sharers.class.getDeclaredMethod(arguments[0]).invoke(null));
        System.exit(0);
    }

    /** Each of three threads makes its own step, and they begin together. */
    private static List<Long> onThreads(int rounds, Supplier<Step> steps) throws Exception {
        CyclicBarrier start = new CyclicBarrier(3);
        Callable<Long> work = () -> {
            Step step = steps.get();
            start.await();
            long digest = 0;
            for (int round = 0; round < rounds; round++)
                digest = digest * 31 + step.take(round);
            return digest;
        };
        List<Long> digests = new ArrayList<>();
        for (Future<Long> digest :
             Executors.newFixedThreadPool(3).invokeAll(Collections.nCopies(3, work)))
            digests.add(digest.get());
        return digests;
    }

    private long count(Object monitor) {
        synchronized (monitor) {
            return guarded++;
        }
    }

    static Object unrelated() throws Exception {
        return onThreads(200_000, () -> {
            Sharers own = new Sharers();
            Object monitor = new Object();
            ReentrantLock lock = new ReentrantLock();
            BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
            return round -> {
                lock.lock();
                queue.put(own.tickets++ + TICKETS.get(own));
                lock.unlock();
                return queue.take() + own.count(monitor);
            };
        });
    }

    static Object onlyRead() throws Exception {
        ConcurrentMap<Integer, LongAdder> counts = new ConcurrentHashMap<>();
        for (int key = 0; key < 8; key++)
            counts.put(key, new LongAdder());
        onThreads(300_000, () -> round -> {
            counts.computeIfAbsent(round % 8, key -> new LongAdder()).increment();
            return 0;
        });
        return counts;
    }

    /** Long runs make a stripe one thread's own, or open it to readers. */
    static Object seldomWritten() throws Exception {
        AtomicLong version = new AtomicLong();
        Sharers shared = new Sharers();
        LongAdder adder = new LongAdder();
        return onThreads(200_000, () -> round -> {
            adder.increment();
            if (round % 5000 == 0)
                return version.incrementAndGet() + TICKETS.incrementAndGet(shared) + adder.sum();
            return version.get() + shared.tickets;
        });
    }

    /** The collector moves them, also while a monitor is held. */
    static Object moving() throws Exception {
        Sharers shared = new Sharers();
        AtomicReference<Sharers> young = new AtomicReference<>(new Sharers());
        return onThreads(30_000, () -> round -> {
            Sharers current = round % 500 == 0 ? young.getAndSet(new Sharers()) : young.get();
            synchronized (current) {
                byte[] garbage = new byte[4096];
                return shared.tickets++ + TICKETS.addAndGet(current, garbage.length) +
                    current.guarded++;
            }
        });
    }

    static Object inTheJdk() throws Exception {
        StringWriter text = new StringWriter();
        PrintWriter writer = new PrintWriter(text);
        BufferedReader reader = new BufferedReader(
            new StringReader(String.join("\n", Collections.nCopies(20_000, ""))));
        Map<Integer, Integer> table = new Hashtable<>();
        Logger logger = Logger.getAnonymousLogger();
        List<Long> digests = onThreads(10_000, () -> round -> {
            writer.println(round);
            logger.setLevel(round % 2 == 0 ? Level.FINE : Level.INFO);
            return table.merge(0, 1, Integer::sum) + (reader.readLine() == null ? 0 : 1) +
                (logger.isLoggable(Level.FINE) ? 2 : 0) +
                new LogRecord(Level.INFO, "").getSequenceNumber();
        });
        return digests + " " + text.toString().hashCode();
    }

    static final class Juggler extends AbstractActor {
        private final ActorRef[] all;
        private final AtomicLong shared;
        private final BlockingQueue<Long> digests;
        private long digest;

        Juggler(ActorRef[] all, AtomicLong shared, BlockingQueue<Long> digests) {
            this.all = all;
            this.shared = shared;
            this.digests = digests;
        }

        private void pass(int left) {
            digest = digest * 31 + left + new Object().hashCode();
            digest += left % 50 == 0 ? shared.incrementAndGet() : 0;
            digest += left % 300 == 0 ? System.nanoTime() : 0;
            if (left == 0)
                digests.add(digest);
            else
                all[(int)(digest >>> 1 & 0xffff) % all.length].tell(left - 1, self());
        }

        @Override
        public Receive createReceive() {
            return receiveBuilder().match(Integer.class, this::pass).build();
        }
    }

    /** Most turns are too short to call into C, and a few do so half-way. */
    static Object shortTurns() throws Exception {
        ActorSystem system = ActorSystem.create(
            "sharers", ConfigFactory.parseString("pekko { loglevel = OFF, use-slf4j = off }"));
        ActorRef[] all = new ActorRef[5];
        AtomicLong shared = new AtomicLong();
        BlockingQueue<Long> digests = new LinkedBlockingQueue<>();
        for (int i = 0; i < all.length; i++)
            all[i] = system.actorOf(
                Props.create(Juggler.class, () -> new Juggler(all, shared, digests)));
        List<Long> results = new ArrayList<>();
        for (int ball = 0; ball < 20; ball++)
            all[ball % all.length].tell(2000, ActorRef.noSender());
        while (results.size() < 20)
            results.add(digests.take());
        return results;
    }
}
