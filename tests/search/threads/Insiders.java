package interleaved;

import java.text.SimpleDateFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Vector;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Each thread makes one call of the JDK, so only a switch inside that call can do harm. */
public final class Insiders {
    private static List<Object> together(Callable<Object> one, Callable<Object> other)
        throws Exception {
        FutureTask<Object> first = new FutureTask<>(one), second = new FutureTask<>(other);
        new Thread(first).start();
        new Thread(second).start();
        return Arrays.asList(first.get(), second.get());
    }

    private static boolean keepsBoth(Collection<Integer> numbers) throws Exception {
        together(() -> numbers.add(1), () -> numbers.add(17));
        return numbers.size() == 2 && numbers.contains(1) && numbers.contains(17);
    }

    private static List<Integer> guardedList() {
        return Collections.synchronizedList(new ArrayList<>(Arrays.asList(1, 2)));
    }

    /** The JDK fills tables of its own for this, the first time. */
    private static String price() {
        return String.format(Locale.FRANCE, "%,.2f", 1234.5);
    }

    private static Object useCaches() {
        Map<String, String> own = new HashMap<>();
        own.computeIfAbsent("price", key -> price());
        return own.toString();
    }

    private static boolean play(String scene) throws Exception {
        Map<Integer, Integer> one = Collections.singletonMap(1, 1);
        StringBuffer text = new StringBuffer("a"), more = new StringBuffer("b");
        switch (scene) {
        case "list":
            return keepsBoth(new ArrayList<>());
        case "set":
            return keepsBoth(new HashSet<>());
        case "guarded":
            return keepsBoth(Collections.synchronizedSet(new HashSet<>())) &&
                keepsBoth(new Vector<>());
        case "format":
            SimpleDateFormat format = new SimpleDateFormat("yyyy", Locale.ROOT);
            return together(()
                                -> format.format(new Date(1L << 40)),
                            () -> format.format(new Date(1L << 41)))
                .equals(Arrays.asList("2004", "2039"));
        case "lists":
            List<Integer> left = guardedList(), right = guardedList();
            return together(() -> left.addAll(right), () -> right.addAll(left)).contains(true);
        case "tables":
            Map<Integer, Integer> table = new Hashtable<>(one), twin = new Hashtable<>(one);
            return together(() -> table.equals(twin), () -> twin.equals(table)).contains(true);
        case "buffers":
            return together(() -> text.append(more), () -> more.append(text)).size() == 2;
        default:
            if (scene.equals("full caches"))
                price();
            return together(Insiders::useCaches, Insiders::useCaches).size() == 2;
        }
    }

    public static void main(String[] arguments) throws Exception {
        if (!play(arguments[0]))
            throw new AssertionError(arguments[0]);
    }
}
