package threads;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** A lost task: one is accepted while its queue is being drained for the last time. */
public final class Shutdown extends Scene {
    private static final int CLIENTS = 3, TASKS = 4;

    private final Queue<Object> queue = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unanswered = new AtomicInteger();
    private volatile boolean isStopped;

    private Shutdown(String[] arguments) {
        super(arguments);
    }

    private void submit(Object task) {
        if (isStopped)
            return;
        queue.add(task);
        if (!isFixed || !isStopped || !queue.remove(task))
            unanswered.incrementAndGet();
    }

    private void stop() {
        isStopped = true;
        while (queue.poll() != null)
            unanswered.decrementAndGet();
    }

    public static void main(String[] arguments) throws InterruptedException {
        Shutdown service = new Shutdown(arguments);
        together(CLIENTS + 1, worker -> {
            for (int i = 0; i < TASKS && worker < CLIENTS; i++)
                service.submit(new Object());
            if (worker == CLIENTS)
                service.stop();
        });
        check(service.unanswered.get() == 0, "a task was never answered");
    }
}
