package suites;

import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.junit.Test;

/** Suites that print the same kinds of random number and hash. */
public abstract class Drawing {
    public static class First extends Drawing {}

    public static class Second extends Drawing {}

    private static final int CONSTANT_HASH = new Object().hashCode();

    @Test
    public void prints() throws ReflectiveOperationException {
        String suite = getClass().getSimpleName();
        Object[] letters = "a b c d e f g h i j k l m n o p".split(" ");
        System.out.println("\n" + suite + " uuid " + UUID.randomUUID());
        System.out.println(suite + " java " + new Random().nextLong());
        System.out.println(suite + " scala " + scala.util.Random$.MODULE$.nextLong());
        System.out.println(suite + " hashes " + CONSTANT_HASH + " " + String.class.hashCode() +
                           " " +
                           Set.class.getMethod("of", Object[].class).invoke(null, (Object)letters));
    }
}
