package races;

final class Parties {
    interface Work {
        void run() throws Exception;
    }

    static Thread start(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
        thread.start();
        return thread;
    }

    /** Runs each on a thread of its own, and waits for all. */
    static void together(Work... works) throws InterruptedException {
        Thread[] threads = new Thread[works.length];
        for (int i = 0; i < works.length; i++)
            threads[i] = start(works[i]);
        for (Thread thread : threads)
            thread.join();
    }
}
