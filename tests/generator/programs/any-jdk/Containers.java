package generated;

import java.util.*;
import java.util.concurrent.*;

/** The collections of java.util.concurrent. */
final class Containers {
    private Containers() {}

    private static Calls map(Party main, long threshold) {
        ConcurrentHashMap<Object, Object> map = new ConcurrentHashMap<>(main.oneOf(1, 64));
        for (int i = main.pick(24); i > 0; i--)
            map.put(Arguments.item(main), Arguments.item(main));
        return new Calls(map).with(long.class, party -> threshold);
    }

    static void addTo(Choices<Shared> kinds) {
        kinds.add("ConcurrentHashMap", main -> map(main, Long.MAX_VALUE));
        kinds.add("ParallelMap", main -> map(main, 1));
        kinds.add("KeySetView", main -> new Calls(ConcurrentHashMap.newKeySet()));
        kinds.add("ConcurrentSkipListMap", main -> {
            Map<Object, Object> map = new ConcurrentSkipListMap<>();
            return Shared.anyOf(new Calls(map), new Calls(map).only("put.*|remove|merge"));
        });
        kinds.add("ConcurrentSkipListSet", main -> filled(new ConcurrentSkipListSet<>()));
        kinds.add("CopyOnWriteArrayList", main -> filled(new CopyOnWriteArrayList<>()));
        kinds.add("CopyOnWriteArraySet", main -> filled(new CopyOnWriteArraySet<>()));
        kinds.add("ConcurrentLinkedQueue", main -> filled(new ConcurrentLinkedQueue<>()));
        kinds.add("ConcurrentLinkedDeque", main -> filled(new ConcurrentLinkedDeque<>()));
        kinds.add("ArrayBlockingQueue", main -> queue(new ArrayBlockingQueue<>(3, main.flip())));
        kinds.add("LinkedBlockingQueue", main -> queue(new LinkedBlockingQueue<>(3)));
        kinds.add("LinkedBlockingDeque", main -> queue(new LinkedBlockingDeque<>(3)));
        kinds.add("LinkedTransferQueue", main -> queue(new LinkedTransferQueue<>()));
        kinds.add("PriorityBlockingQueue", main -> queue(new PriorityBlockingQueue<>(1)));
        kinds.add("SynchronousQueue", main -> {
            // In an older JDK's fair one, a call that gives up may spin until another call comes.
            BlockingQueue<Item> queue = new SynchronousQueue<>(main.flip() && Choices.JDK >= 25);
            main.program.meanwhile(party -> queue.poll(10, TimeUnit.MICROSECONDS));
            return queue(queue);
        });
        kinds.add("DelayQueue", main -> queue(new DelayQueue<>()));
    }

    private static Shared filled(Collection<Item> items) {
        return Shared.anyOf(new Calls(items), new Calls(items),
                            party -> party.note(items.add(Arguments.item(party))));
    }

    private static Shared queue(BlockingQueue<Item> queue) {
        Calls any = new Calls(queue);
        // Its spliterator may loop for ever on an element that has been taken.
        if (Choices.JDK == 8)
            any.except("spliterator|.*[sS]tream");
        return Shared.anyOf(any, new Calls(queue).only("put|take|offer|poll"));
    }
}
