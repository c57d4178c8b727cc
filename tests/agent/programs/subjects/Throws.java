package subjects;

import java.util.ArrayList;
import java.util.List;

/** Does most of its work in methods that an exception ends, its own and the JDK's. Then exits. */
public final class Throws {
    static int endOf(byte[] text) {
        int at = 0;
        while (text[at] == 0)
            at++;
        return at;
    }

    static int attempt(int which, List<Object> things) {
        switch (which % 5) {
        case 0:
            return endOf(new byte[1000]);
        case 1:
            return Integer.parseInt("12345x");
        case 2:
            return things.stream().mapToInt(thing -> ((String)thing).length()).sum();
        case 3:
            return new ArrayList<>(-which).size();
        default:
            return which / (things.size() - 2);
        }
    }

    public static void main(String[] args) {
        List<Object> things = new ArrayList<>();
        things.add("text");
        things.add(things);
        int failures = 0;
        for (int which = 0; which < 20_000; which++) {
            try {
                attempt(which, things);
            } catch (RuntimeException expected) {
                failures++;
            }
        }
        System.exit(failures == 20_000 ? 0 : 1);
    }
}
