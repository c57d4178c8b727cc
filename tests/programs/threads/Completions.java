package threads;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** CompletableFutures race on the common pool. */
public final class Completions {
    private static final Queue<String> events = new ConcurrentLinkedQueue<>();

    public static void main(String[] args) {
        CompletableFuture<?>[] races = new CompletableFuture<?>[ 4 ];
        for (int i = 0; i < races.length; i++) {
            CompletableFuture<String> left = chain("left" + i);
            CompletableFuture<String> right = chain("right" + i);
            CompletableFuture<String> winner = left.applyToEither(right, name -> note(name + "!"));
            races[i] = CompletableFuture.allOf(left, right, winner);
        }
        CompletableFuture.allOf(races).join();
        System.out.println(events);
    }

    private static CompletableFuture<String> chain(String name) {
        return CompletableFuture.supplyAsync(() -> note(name)).thenApplyAsync(s -> note(s + "'"));
    }

    private static String note(String event) {
        events.add(event);
        return event;
    }
}
