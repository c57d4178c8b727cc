package subjects;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Does one thing, named by its argument, that a plain JVM would not do the same way twice. */
public final class Unsteady {
    private static volatile Object garbage;

    enum Colour { RED, GREEN }

    static int overflow(int depth) {
        return overflow(depth + 1) + 1;
    }

    static void printHashesAndOrders() throws ReflectiveOperationException {
        System.out.println(new Object().hashCode() + " " + Colour.GREEN.hashCode() + " " +
                           String.class.hashCode() + " " + new Thread().getId());
        System.out.println(Arrays.toString(Thread.State.class.getDeclaredMethods()));
        System.out.println(Arrays.toString(Layers.class.getDeclaredMethods()));
        Object[] letters = "a b c d e f g h i j k l m n o p".split(" ");
        System.out.println(
            java.util.Set.class.getMethod("of", Object[].class).invoke(null, (Object)letters));
    }

    /** Enough garbage for a few collections of a small young generation. */
    static void fillWeakMap() {
        Map<Object, Integer> map = new WeakHashMap<>();
        for (int i = 0; i < 2000; i++) {
            map.put(new Object(), i);
            garbage = new byte[16 << 10];
        }
        System.out.println(map.size());
    }

    static void awaitClearing(Runnable nudge) {
        WeakReference<Object> reference = new WeakReference<>(new Object());
        while (reference.get() != null)
            nudge.run();
    }

    static void churnWhile(BooleanSupplier isThere) {
        while (isThere.getAsBoolean())
            garbage = new byte[16 << 10];
    }

    /** Three heaps' worth of values, whose keys are dead at once or after a while. */
    static void outgrowHeap(boolean keysComeFirst) {
        Map<Object, byte[]> map = new WeakHashMap<>();
        Object[] keys = new Object[1000];
        for (int i = 0; keysComeFirst && i < keys.length; i++)
            map.put(keys[i] = new Object(), null);
        for (int i = 0; i < keys.length; i++) {
            map.put(keysComeFirst ? keys[i] : new Object(), new byte[200_000]);
            keys[i] = null;
            for (int k = 0; k < 100; k++)
                garbage = new byte[10_000];
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        switch (args[0]) {
        case "hashes":
            printHashesAndOrders();
            break;
        case "enum":
            for (int i = 1; i < args.length; i++)
                System.identityHashCode(new Object());
            System.out.println(Colour.GREEN.hashCode() + " " + double.class.hashCode() + " " +
                               System.identityHashCode(scala.None$.MODULE$));
            break;
        case "weak-map":
            fillWeakMap();
            break;
        case "gc":
            awaitClearing(System::gc);
            break;
        case "churn":
            awaitClearing(() -> garbage = new byte[16 << 10]);
            break;
        case "scala-reference":
            scala.ref.WeakReference<Object> wrapper = new scala.ref.WeakReference<>(new Object());
            churnWhile(() -> wrapper.get().isDefined());
            break;
        case "scala-map":
            scala.collection.mutable.Map<Object, String> map =
                new scala.collection.mutable.WeakHashMap<>();
            map.update(new Object(), "");
            churnWhile(() -> map.size() > 0);
            break;
        case "logger":
            Logger.getLogger("unheld").setLevel(Level.OFF);
            churnWhile(() -> Logger.getLogger("unheld").getLevel() != null);
            break;
        case "outgrow":
            outgrowHeap(args.length > 1);
            break;
        case "churn-for":
            long end = System.nanoTime() + Long.parseLong(args[1]) * 1_000_000;
            awaitClearing(() -> garbage = new byte[16 << 10]);
            churnWhile(() -> System.nanoTime() < end);
            break;
        case "emptied":
            WeakReference<Object> reference = new WeakReference<>(args);
            reference.clear();
            System.out.println(reference.get() + " " + new WeakReference<>(null).get());
            break;
        case "overflow":
            try {
                overflow(0);
            } catch (StackOverflowError expected) {
                System.out.println("caught");
            }
            break;
        case "clock":
            System.out.println(System.currentTimeMillis());
            break;
        case "random":
            System.out.println(UUID.randomUUID() + "\n" + new Random().nextLong());
            break;
        default:
            System.out.println(new java.security.SecureRandom().nextInt(1));
        }
    }
}
