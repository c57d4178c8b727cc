package threads;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.StampedLock;
import java.util.function.IntUnaryOperator;

/**
 * Two threads hammer one shared thing after another, and print a digest of what each saw. The
 * arguments, if any, name the things.
 */
public final class Sharing {
    private static final int ROUNDS = 1500;
    private static final int KEYS = 8;

    static class Base { volatile int inherited; }

    static final class Holder extends Base {
        static final AtomicIntegerFieldUpdater<Holder> UPDATED =
            AtomicIntegerFieldUpdater.newUpdater(Holder.class, "updated");
        static volatile int shared;
        volatile int updated;
    }

    private static int digest(Iterable<Integer> values) {
        int digest = 0;
        for (int value : values)
            digest = digest * 31 + value;
        return digest;
    }

    private static IntUnaryOperator toggling(Collection<Integer> keys) {
        return i -> {
            if (!keys.remove(i % KEYS))
                keys.add(i % KEYS);
            return digest(keys) + 7 * keys.stream().mapToInt(key -> key).sum();
        };
    }

    private static IntUnaryOperator overwriting(Map<Integer, Integer> map) {
        return i -> {
            map.put(i % KEYS, i);
            map.remove(i * 3 % KEYS);
            return digest(map.values()) +
                map.entrySet().stream().mapToInt(Map.Entry::getValue).sum();
        };
    }

    private static Map<String, IntUnaryOperator> things() {
        Map<String, IntUnaryOperator> things = new LinkedHashMap<>();
        Holder holder = new Holder();
        things.put("static-volatile", i -> Holder.shared++);
        things.put("inherited-volatile", i -> holder.inherited++);
        things.put("updater", i -> holder.updated + Holder.UPDATED.incrementAndGet(holder));

        things.put("key-set", toggling(ConcurrentHashMap.newKeySet()));
        things.put("skip-list-set", toggling(new ConcurrentSkipListSet<>()));
        things.put("linked-queue", toggling(new ConcurrentLinkedQueue<>()));
        things.put("linked-deque", toggling(new ConcurrentLinkedDeque<>()));
        things.put("copied-list", toggling(new CopyOnWriteArrayList<>()));
        things.put("copied-set", toggling(new CopyOnWriteArraySet<>()));
        things.put("blocking-queue", toggling(new LinkedBlockingQueue<>()));
        things.put("priority-queue", toggling(new PriorityBlockingQueue<>()));
        things.put("hash-map", overwriting(new ConcurrentHashMap<>()));
        things.put("skip-list-map", overwriting(new ConcurrentSkipListMap<>()));

        Map<Integer, Integer> locked = Collections.synchronizedMap(new HashMap<>());
        things.put("synchronized-map", i -> locked.merge(i % KEYS, 1, Integer::sum));
        Hashtable<Integer, Integer> table = new Hashtable<>();
        things.put("hashtable", i -> table.merge(i % KEYS, 1, Integer::sum));
        StringBuffer text = new StringBuffer();
        things.put("string-buffer", i -> text.append(i).length());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        things.put("byte-stream", i -> {
            bytes.write(i);
            return bytes.size();
        });
        Random random = new Random(1);
        things.put("random", i -> random.nextInt());
        LongAdder adder = new LongAdder();
        things.put("adder", i -> {
            adder.increment();
            return adder.intValue();
        });
        StampedLock lock = new StampedLock();
        things.put("stamped-lock", i -> {
            long stamp = lock.tryOptimisticRead();
            lock.unlockWrite(lock.writeLock());
            return (int)stamp;
        });
        return things;
    }

    private static String hammer(Map<String, IntUnaryOperator> things, CyclicBarrier start)
        throws Exception {
        StringBuilder seen = new StringBuilder();
        for (Map.Entry<String, IntUnaryOperator> thing : things.entrySet()) {
            start.await();
            int digest = 0;
            for (int i = 0; i < ROUNDS; i++)
                digest = digest * 31 + thing.getValue().applyAsInt(i);
            seen.append(thing.getKey()).append(' ').append(digest).append('\n');
        }
        return seen.toString();
    }

    public static void main(String[] args) throws Exception {
        Map<String, IntUnaryOperator> things = things();
        if (args.length > 0)
            things.keySet().retainAll(Arrays.asList(args));
        CyclicBarrier start = new CyclicBarrier(2);
        FutureTask<String> other = new FutureTask<>(() -> hammer(things, start));
        new Thread(other, "other").start();
        System.out.print(hammer(things, start) + other.get());
    }
}
