package threads;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Check, then act: two requests of one user each open a session. */
public final class Sessions extends Scene {
    private static final int USERS = 2, REQUESTS = 4;

    private final ConcurrentMap<Integer, Object> sessions = new ConcurrentHashMap<>();
    private final AtomicInteger opened = new AtomicInteger();

    private Sessions(String[] arguments) {
        super(arguments);
    }

    private void serve(int user) {
        if (sessions.containsKey(user))
            return;
        if (sessions.putIfAbsent(user, new Object()) == null || !isFixed)
            opened.incrementAndGet();
    }

    public static void main(String[] arguments) throws InterruptedException {
        Sessions server = new Sessions(arguments);
        together(REQUESTS, request -> server.serve(request % USERS));
        check(server.opened.get() == USERS, "a user has two sessions");
    }
}
