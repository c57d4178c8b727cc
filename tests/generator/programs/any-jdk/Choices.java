package generated;

import java.util.ArrayList;
import java.util.List;

final class Choices<T> {
    static final int JDK =
        Integer.parseInt(System.getProperty("java.specification.version").replace("1.", ""));

    private final List<Choice<T>> all = new ArrayList<>();

    void add(String name, Choice.Maker<T> maker) {
        all.add(new Choice<>(name, maker));
    }

    List<Choice<T>> matching(String pattern) {
        List<Choice<T>> some = new ArrayList<>(all);
        some.removeIf(choice -> !choice.name.matches(pattern));
        return some;
    }
}
