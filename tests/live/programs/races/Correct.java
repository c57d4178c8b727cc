package races;

import static races.Parties.start;
import static races.Parties.together;

import java.io.ByteArrayOutputStream;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;
import java.util.stream.IntStream;
import org.apache.pekko.actor.*;
import org.apache.pekko.pattern.Patterns;
import races.Parties.Work;
import scala.collection.concurrent.TrieMap;
import scala.concurrent.Await;
import scala.concurrent.Promise;
import scala.concurrent.duration.Duration;

/** Ten programs with no data race, which between them use every kind of shared state. */
public final class Correct {
    /** A field, an element and a collection. */
    static final class Data {
        long field;
        final long[] elements = new long[2];
        final List<Long> list = new ArrayList<>();

        void use() {
            list.add(elements[1] += ++field);
        }
    }

    /** Only `publish` and `await` order the two uses. */
    static void hand(Work publish, Work await) throws Exception {
        Data data = new Data();
        together(
            ()
                -> {
                await.run();
                data.use();
            },
            () -> {
                data.use();
                publish.run();
            });
    }

    static void poll(Work publish, Callable<Boolean> isPublished) throws Exception {
        hand(publish, () -> {
            while (!isPublished.call())
                Thread.sleep(1);
        });
    }

    static <T> void poll(T shared, Consumer<T> publish, Predicate<T> isPublished) throws Exception {
        poll(() -> publish.accept(shared), () -> isPublished.test(shared));
    }

    static void guard(Work enter, Work leave) throws Exception {
        Data data = new Data();
        Work work = () -> {
            enter.run();
            data.use();
            leave.run();
        };
        together(work, work, work);
    }

    static final class Monitor {
        final Data data = new Data();
        boolean isOpen;

        synchronized void fail() {
            data.use();
            throw new IllegalStateException();
        }

        synchronized void open() {
            isOpen = true;
            notifyAll();
        }

        synchronized void await() throws InterruptedException {
            while (!isOpen)
                wait();
        }
    }

    static void monitors() throws Exception {
        Monitor monitor = new Monitor();
        hand(monitor::open, monitor::await);
        Work failing = () -> {
            try {
                monitor.fail();
            } catch (IllegalStateException e) {
                System.gc();
            }
        };
        together(failing, failing, () -> {
            synchronized (monitor) {
                monitor.data.use();
    }
});
poll(new Vector<Integer>(), it -> it.add(1), it -> !it.isEmpty());
poll(new Hashtable<Integer, Integer>(), it -> it.put(1, 1), it -> it.containsKey(1));
poll(Collections.synchronizedList(new ArrayList<>()), it -> it.add(1), it -> it.size() > 0);
poll(new Stack<Integer>(), it -> it.push(1), it -> !it.empty());
poll(Collections.synchronizedMap(new HashMap<>()), it -> it.put(1, 1), it -> it.containsKey(1));
poll(Collections.synchronizedSet(new HashSet<>()), it -> it.add(1), it -> it.contains(1));
java.io.PipedInputStream in = new java.io.PipedInputStream();
java.io.PipedOutputStream out = new java.io.PipedOutputStream(in);
poll(() -> out.write(1), () -> in.available() > 0);
poll(new StringBuffer(), it -> it.append('a'), it -> it.length() > 0);
poll(new ByteArrayOutputStream(), it -> it.write(1), it -> it.size() > 0);
}

static class Flags {
    static volatile boolean common;
    volatile int own;
    volatile long wide;
    volatile Object any;
}

static final class MoreFlags extends Flags {}

static void volatiles() throws Exception {
    poll(() -> MoreFlags.common = true, () -> Flags.common);
    poll(new MoreFlags(), it -> it.own = 1, it -> ((Flags)it).own == 1);
    AtomicIntegerFieldUpdater<Flags> own = AtomicIntegerFieldUpdater.newUpdater(Flags.class, "own");
    poll(new Flags(), it -> own.compareAndSet(it, 0, 1), it -> it.own == 1);
    poll(new Flags(), it -> it.own = 1, it -> own.get(it) == 1);
    AtomicLongFieldUpdater<Flags> wide = AtomicLongFieldUpdater.newUpdater(Flags.class, "wide");
    poll(new Flags(), wide::incrementAndGet, it -> it.wide == 1);
    AtomicReferenceFieldUpdater<Flags, Object> any =
        AtomicReferenceFieldUpdater.newUpdater(Flags.class, Object.class, "any");
    poll(new Flags(), it -> any.lazySet(it, it), it -> it.any != null);
}

static void atomics() throws Exception {
    poll(new AtomicBoolean(), it -> it.set(true), AtomicBoolean::get);
    poll(new AtomicInteger(), AtomicInteger::incrementAndGet, it -> it.get() > 0);
    poll(new AtomicLong(), it -> it.updateAndGet(old -> 1), it -> it.longValue() > 0);
    poll(new AtomicReference<>(), it -> it.lazySet(1), it -> it.get() != null);
    poll(new AtomicStampedReference<>(0, 0), it -> it.set(1, 1), it -> it.getStamp() > 0);
    poll(new AtomicIntegerArray(2), it -> it.set(1, 1), it -> it.get(1) > 0);
    poll(new AtomicMarkableReference<>(0, false),
         it -> it.attemptMark(0, true), it -> it.isMarked());
    poll(new AtomicLongArray(2), it -> it.addAndGet(1, 1), it -> it.get(1) > 0);
    poll(new AtomicReferenceArray<>(2), it -> it.getAndSet(1, it), it -> it.get(1) != null);
    poll(new DoubleAdder(), it -> it.add(1), it -> it.sum() > 0);
    poll(new DoubleAccumulator(Math::max, 0), it -> it.accumulate(1), it -> it.get() > 0);
    poll(new LongAdder(), LongAdder::increment, it -> it.sum() > 0);
    poll(new LongAccumulator(Math::max, 0), it -> it.accumulate(1), it -> it.get() > 0);
}

static final class Mutex extends AbstractQueuedSynchronizer {
    private static final long serialVersionUID = 1;

    @Override
    protected boolean tryAcquire(int unused) {
        return compareAndSetState(0, 1);
    }

    @Override
    protected boolean tryRelease(int unused) {
        setState(0);
        return true;
    }
}

static final class Gate extends AbstractQueuedLongSynchronizer {
    private static final long serialVersionUID = 1;

    @Override
    protected long tryAcquireShared(long unused) {
        return getState() - 1;
    }

    @Override
    protected boolean tryReleaseShared(long unused) {
        setState(1);
        return true;
    }
}

static void locks() throws Exception {
    Lock lock = new ReentrantLock();
    guard(lock::lock, lock::unlock);
    Lock stamped = new StampedLock().asWriteLock();
    guard(stamped::lock, stamped::unlock);
    Mutex mutex = new Mutex();
    guard(() -> mutex.acquire(1), () -> mutex.release(1));
    Gate gate = new Gate();
    hand(() -> gate.releaseShared(1), () -> gate.acquireShared(1));
    StampedLock bare = new StampedLock();
    guard(bare::writeLock, bare::tryUnlockWrite);
    ReadWriteLock both = new ReentrantReadWriteLock();
    Condition opened = lock.newCondition();
    boolean[] isOpen = new boolean[2];
    poll(
        ()
            -> {
            both.writeLock().lock();
            isOpen[0] = true;
            both.writeLock().unlock();
        },
        () -> {
            both.readLock().lock();
            boolean seen = isOpen[0];
            both.readLock().unlock();
            return seen;
        });
    hand(
        ()
            -> {
            lock.lock();
            opened.signal();
            isOpen[1] = true;
            lock.unlock();
        },
        () -> {
            lock.lock();
            while (!isOpen[1])
                opened.await();
            lock.unlock();
        });
}

static void synchronizers() throws Exception {
    CountDownLatch latch = new CountDownLatch(1);
    hand(latch::countDown, latch::await);
    Semaphore permit = new Semaphore(1);
    guard(permit::acquire, permit::release);
    Exchanger<Integer> exchanger = new Exchanger<>();
    hand(() -> exchanger.exchange(1), () -> exchanger.exchange(2));
    Phaser phaser = new Phaser(2);
    hand(phaser::arrive, phaser::arriveAndAwaitAdvance);
    int[] rounds = {0}, seen = {0, 0};
    CyclicBarrier barrier = new CyclicBarrier(2, () -> rounds[0]++);
    together(() -> seen[barrier.await()] = rounds[0], () -> seen[barrier.await()] = rounds[0]);
}

static final class Due implements Delayed {
    @Override
    public long getDelay(TimeUnit unit) {
        return 0;
    }

    @Override
    public int compareTo(Delayed other) {
        return 0;
    }
}

static void collections() throws Exception {
    for (BlockingQueue<Due> queue : Arrays.<BlockingQueue<Due>>asList(
             new ArrayBlockingQueue<>(1), new LinkedBlockingQueue<>(), new LinkedBlockingDeque<>(),
             new PriorityBlockingQueue<>(), new LinkedTransferQueue<>(), new SynchronousQueue<>(),
             new DelayQueue<>()))
        hand(() -> queue.put(new Due()), queue::take);
    for (Collection<Integer> items : Arrays.<Collection<Integer>>asList(
             new ConcurrentLinkedQueue<>(), new ConcurrentLinkedDeque<>(),
             new ConcurrentSkipListSet<>(), new CopyOnWriteArrayList<>(),
             new CopyOnWriteArraySet<>(), ConcurrentHashMap.newKeySet(),
             Collections.newSetFromMap(new ConcurrentHashMap<>())))
        poll(items, it -> it.add(1), it -> it.iterator().hasNext());
    for (Map<Integer, Data> map : Arrays.<Map<Integer, Data>>asList(
             new ConcurrentHashMap<>(), new ConcurrentSkipListMap<>())) {
        Map<Integer, Data> view = Collections.unmodifiableMap(map);
        poll(() -> map.put(1, new Data()), () -> view.get(1) != null);
    }
    poll(new ConcurrentHashMap<>(),
         it -> it.merge(1, 1, (a, b) -> a), it -> it.values().iterator().hasNext());
    poll(new ConcurrentHashMap<>(),
         it -> it.computeIfAbsent(1, key -> 1), it -> it.searchKeys(9, key -> key) != null);
    poll(new ConcurrentSkipListMap<>(), it -> it.putIfAbsent(1, 1), it -> !it.headMap(2).isEmpty());
    poll(new ConcurrentSkipListMap<>(), it -> it.put(1, 1), it -> it.values().contains(1));
    poll(new ConcurrentLinkedQueue<>(), it -> it.offer(1), it -> it.stream().findAny().isPresent());
    poll(new CopyOnWriteArrayList<>(Arrays.asList(0)),
         it -> it.subList(0, 1).set(0, 1), it -> it.get(0) == 1);
    poll(new TrieMap<Integer, Integer>(), it -> it.put(1, 1), it -> it.contains(1));
}

static void futures() throws Exception {
    FutureTask<Integer> task = new FutureTask<>(() -> 1);
    hand(task::run, task::get);
    CompletableFuture<Integer> future = new CompletableFuture<>();
    CompletableFuture<Integer> next = future.thenApply(value -> value + 1);
    hand(() -> future.complete(1), next::join);
    Promise<Integer> promise = Promise.apply();
    hand(() -> promise.success(1), () -> Await.ready(promise.future(), Duration.Inf()));
    Data data = new Data();
    data.use();
    CompletableFuture.runAsync(data::use).thenRunAsync(data::use).get();
    Data other = new Data();
    CompletableFuture
        .allOf(CompletableFuture.runAsync(data::use), CompletableFuture.runAsync(other::use))
        .join();
    CompletableFuture.runAsync(data::use)
        .runAfterBoth(CompletableFuture.runAsync(other::use),
                      () -> {
                          data.use();
                          other.use();
                      })
        .join();
    data.use();
}

static void executors(boolean forks) throws Exception {
    Data data = new Data();
    for (ExecutorService pool :
         Arrays.asList(Executors.newFixedThreadPool(2), Executors.newScheduledThreadPool(2),
                       new ForkJoinPool(2))) {
        for (int i = 0; i < 3 && (forks || !(pool instanceof ForkJoinPool)); i++) {
            data.use();
            pool.submit(data::use).get();
        }
        pool.execute(data::use);
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
        data.use();
    }
    ExecutorService single = Executors.newSingleThreadExecutor();
    single.execute(data::use);
    single.submit(data::use).get();
    single.shutdown();
    ThreadLocal<Data> own = ThreadLocal.withInitial(Data::new);
    Runnable useOwn = () -> own.get().use();
    CompletableFuture
        .allOf(CompletableFuture.runAsync(useOwn, ForkJoinPool.commonPool()),
               CompletableFuture.runAsync(useOwn, ForkJoinPool.commonPool()))
        .get();
    Timer timer = new Timer();
    CountDownLatch rung = new CountDownLatch(1);
    timer.schedule(new TimerTask() {
        @Override
        public void run() {
            data.use();
            rung.countDown();
        }
    }, 1);
    rung.await();
    timer.cancel();
    int[] squares = new int[64];
    if (forks)
        IntStream.range(0, squares.length).parallel().forEach(i -> squares[i] = i * i);
    for (int square : squares)
        data.field += square;
}

static final class Holder {
    static final Data DATA = new Data();

    static {
        DATA.use();
    }
}

static final class Frozen {
    final int value;

    Frozen(int value) {
        this.value = value;
    }
}

static void threads() throws Exception {
    Data data = new Data();
    data.use();
    start(data::use).join();
    Thread polled = start(data::use);
    while (polled.isAlive())
        Thread.sleep(1);
    Thread sleeper = start(() -> {
        try {
            Thread.sleep(60_000);
        } catch (InterruptedException e) {
            data.use();
        }
    });
    data.use();
    sleeper.interrupt();
    sleeper.join();

    long[] seen = new long[2];
    Frozen frozen = new Frozen(1);
    together(()
                 -> seen[0] = Holder.DATA.field + Holder.DATA.list.get(0) + frozen.value,
             () -> seen[1] = Holder.DATA.field + Holder.DATA.elements[1] + frozen.value);
}

public static final class Relay extends AbstractActor {
    private int count;

    @Override
    public Receive createReceive() {
        return receiveBuilder()
            .match(Data.class,
                   data -> {
                       data.use();
                       (++count < 3 ? getSelf() : getSender()).forward(data, getContext());
                   })
            .build();
    }
}

static void messages() throws Exception {
    ActorSystem system = ActorSystem.create();
    Data data = new Data();
    data.use();
    Await.ready(Patterns.ask(system.actorOf(Props.create(Relay.class)), data, 60_000),
                Duration.Inf());
    data.use();
    Await.ready(system.terminate(), Duration.Inf());
}

/** With an argument it forks tasks too, which a parallel recording does not order. */
public static void main(String[] args) throws Exception {
    monitors();
    volatiles();
    atomics();
    locks();
    synchronizers();
    collections();
    futures();
    executors(args.length > 0);
    threads();
    messages();
    System.out.println("done");
}
}
