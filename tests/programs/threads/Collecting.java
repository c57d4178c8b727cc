package threads;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.math.BigInteger;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Waits for the collector's threads, in the way that its argument names. */
public final class Collecting {
    private static final CountDownLatch finalized = new CountDownLatch(1);

    @Override
    protected void finalize() {
        finalized.countDown();
    }

    /** Its finalizer takes far longer than a virtual timeout. */
    private static final class Slow {
        @Override
        protected void finalize() {
            BigInteger.TEN.pow(200_000);
            finalized.countDown();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        switch (args[0]) {
        case "no-garbage":
            System.runFinalization();
            break;
        case "run-finalization":
            new Collecting();
            // One call may come before the collector's thread has queued the object.
            while (finalized.getCount() > 0) {
                System.gc();
                System.runFinalization();
            }
            break;
        case "latch":
            new Collecting();
            System.gc();
            finalized.await();
            break;
        case "queue":
            ReferenceQueue<Object> queue = new ReferenceQueue<>();
            Reference<Object> reference = new PhantomReference<>(new Object(), queue);
            System.gc();
            System.out.println(queue.remove() == reference);
            break;
        case "timed":
            ReferenceQueue<Object> cleared = new ReferenceQueue<>();
            Reference<Object> phantom = new PhantomReference<>(new Object(), cleared);
            new Slow();
            System.gc();
            System.out.println(finalized.await(10, TimeUnit.SECONDS) + " " +
                               (cleared.remove(10_000) == phantom));
            break;
        default:
            System.gc();
            finalized.await();
        }
        System.out.println("done");
    }
}
