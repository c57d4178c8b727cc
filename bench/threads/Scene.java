package threads;

/** A program of plain threads with one planted bug, which the argument `fixed` takes away. */
abstract class Scene {
    interface Work {
        void run(int worker) throws InterruptedException;
    }

    final boolean isFixed;

    Scene(String[] arguments) {
        isFixed = arguments.length > 0 && arguments[0].equals("fixed");
    }

    static void together(int workers, Work work) throws InterruptedException {
        Thread[] threads = new Thread[workers];
        for (int i = 0; i < workers; i++) {
            int worker = i;
            threads[i] = new Thread(() -> {
                try {
                    work.run(worker);
                } catch (InterruptedException unexpected) {
                    throw new AssertionError(unexpected);
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads)
            thread.join();
    }

    static void check(boolean holds, String otherwise) {
        if (!holds)
            throw new AssertionError(otherwise);
    }
}
