package threads;

import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Prints each kind of hash that a plain JVM's clients could not predict, one a line. */
public final class Hashes {
    public static void main(String[] args) throws ReflectiveOperationException {
        System.out.println(new Object().hashCode());
        System.out.println(TimeUnit.DAYS.hashCode());
        System.out.println(Hashes.class.hashCode());
        System.out.println(ClassLoader.getSystemClassLoader().hashCode());
        // The salt decides only where such a set begins, and so a large one is needed.
        Object[] numbers = new Object[500_000];
        for (int i = 0; i < numbers.length; i++)
            numbers[i] = 2 * i;
        Set<?> set =
            (Set<?>)Set.class.getMethod("of", Object[].class).invoke(null, (Object)numbers);
        System.out.println(set.iterator().next());
    }
}
