package generated;

import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.*;

/** Single values, and sources of them. */
final class Atomics {
    volatile int number;
    volatile long wide;
    volatile Object reference;

    static void addTo(Choices<Shared> kinds) {
        kinds.add("AtomicBoolean", main -> new Calls(new AtomicBoolean()));
        kinds.add("AtomicInteger", main -> new Calls(new AtomicInteger()));
        kinds.add("AtomicLong", main -> new Calls(new AtomicLong()));
        kinds.add("AtomicReference", main -> new Calls(new AtomicReference<>()));
        kinds.add("AtomicArrays",
                  main
                  -> Shared.anyOf(new Calls(new AtomicIntegerArray(7)),
                                  new Calls(new AtomicLongArray(7)),
                                  new Calls(new AtomicReferenceArray<>(7))));
        kinds.add("AtomicPairs",
                  main
                  -> Shared.anyOf(new Calls(new AtomicMarkableReference<>(null, false)),
                                  new Calls(new AtomicStampedReference<>(null, 0))));
        kinds.add("Adders",
                  main -> Shared.anyOf(new Calls(new LongAdder()), new Calls(new DoubleAdder())));
        kinds.add("Accumulators",
                  main
                  -> Shared.anyOf(new Calls(new LongAccumulator((x, y) -> 3 * x + y, 0)),
                                  new Calls(new DoubleAccumulator((x, y) -> x / 3 + y, 0))));
        kinds.add("Volatiles", main -> new Atomics().volatiles());
        kinds.add("FieldUpdaters", main -> new Atomics().updaters());
        kinds.add("Random", main -> new Calls(new Random()));
        kinds.add("Inputs", main -> inputs());
        kinds.add("ThreadLocal", main -> {
            ThreadLocal<String> local =
                ThreadLocal.withInitial(() -> main.program.tick() + " " + System.nanoTime());
            return new Calls(local).as(ThreadLocal.class);
        });
    }

    Shared volatiles() {
        return Shared.anyOf(
            party
            -> party.note(number++),
            party
            -> party.note(wide += number),
            party -> party.note(reference), party -> reference = Arguments.item(party));
    }

    private Shared updaters() {
        AtomicIntegerFieldUpdater<Atomics> numbers =
            Census.count(AtomicIntegerFieldUpdater.newUpdater(Atomics.class, "number"));
        AtomicLongFieldUpdater<Atomics> wides =
            Census.count(AtomicLongFieldUpdater.newUpdater(Atomics.class, "wide"));
        AtomicReferenceFieldUpdater<Atomics, Object> references = Census.count(
            AtomicReferenceFieldUpdater.newUpdater(Atomics.class, Object.class, "reference"));
        return Shared.anyOf(
            volatiles(),
            party
            -> party.note(numbers.incrementAndGet(this)),
            party
            -> numbers.lazySet(this, party.pick(8)),
            party
            -> party.note(wides.updateAndGet(this, x -> x + party.program.tick())),
            party -> party.note(references.compareAndSet(this, reference, party.pick(8))));
    }

    private static Shared inputs() {
        return Shared.anyOf(party
                            -> new Calls(ThreadLocalRandom.current()).use(party),
                            party
                            -> party.note(Math.random()),
                            party
                            -> party.note(new Random().nextInt()),
                            party
                            -> party.note(UUID.randomUUID()),
                            party
                            -> party.note(new Object().hashCode()),
                            party
                            -> party.note(System.nanoTime()),
                            party
                            -> party.note(java.time.Instant.now()),
                            party -> party.note(Thread.currentThread().getName()));
    }
}
