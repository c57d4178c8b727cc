package generated;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.*;

/** What JDK 8 lacks. */
public final class Jdk11 {
    private Jdk11() {}

    public static void addTo(Choices<Shared> kinds) {
        kinds.add("VarHandle", main -> handles());
        kinds.add("SubmissionPublisher", Shared.series(3, Jdk11::publisher));
    }

    private static Shared handles() throws ReflectiveOperationException {
        Atomics fields = new Atomics();
        VarHandle field = MethodHandles.lookup().findVarHandle(Atomics.class, "number", int.class);
        VarHandle element = MethodHandles.arrayElementVarHandle(long[].class);
        long[] array = new long[2];
        return Shared.anyOf(fields.volatiles(),
                            party
                            -> party.note((int)field.getAndAdd(fields, 3)),
                            party
                            -> party.note((int)field.getOpaque(fields)),
                            party
                            -> field.setRelease(fields, party.pick(8)),
                            party
                            -> party.note((int)field.compareAndExchange(fields, party.pick(8), 1)),
                            party
                            -> party.note((long)element.getAndBitwiseXor(array, party.pick(2), 5L)),
                            party
                            -> party.note((long)element.getAcquire(array, party.pick(2))),
                            party -> element.setOpaque(array, party.pick(2), (long)party.pick(8)));
    }

    private static Shared publisher(Party main) {
        Executor pool = main.program.own(Executors.newFixedThreadPool(2));
        SubmissionPublisher<Object> publisher = new SubmissionPublisher<>(pool, 2);
        // A full buffer makes submit wait with the lock that a subscriber needs to close.
        return Shared.anyOf(new Calls(publisher).except("submit").with(
                                Flow.Subscriber.class, party -> new Relay(party.program, pool)),
                            party -> party.note(publisher.offer(Arguments.item(party), null)));
    }

    private static final class Relay
        extends SubmissionPublisher<Object> implements Flow.Processor<Object, Object> {
        private final Program program;
        private Flow.Subscription subscription;

        Relay(Program program, Executor pool) {
            super(pool, 2);
            this.program = program;
            consume(item -> program.tick());
        }

        @Override
        public void onSubscribe(Flow.Subscription given) {
            subscription = Census.count(given);
            subscription.request(1);
        }

        @Override
        public void onNext(Object item) {
            offer(item, null);
            if (program.tick() % 8 == 0)
                subscription.cancel();
            else
                subscription.request(1);
        }

        @Override
        public void onError(Throwable thrown) {
            closeExceptionally(thrown);
        }

        @Override
        public void onComplete() {
            close();
        }
    }
}
