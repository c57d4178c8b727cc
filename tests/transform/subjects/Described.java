package subjects;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.List;

/** Code with every table that holds offsets. It prints the lines of a stack trace. */
public final class Described {
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Seen {
        String[] value() default {};
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Holder {
        Seen inner();

        ElementType kind();
    }

    private Described() {}

    @Holder(inner = @Seen({"a", "b"}), kind = ElementType.METHOD)
    @Deprecated
    static int annotated(Object thing, int rounds) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            List<@Seen({"x", "y"}) String> words = new @Seen ArrayList<>();
            sum += thing instanceof @Seen Integer ? words.size() : 1;
        }
        try {
            String word = (@Seen String)thing;
            return sum + word.length();
        } catch (@Seen ClassCastException expected) {
            return -1;
        }
    }

    public static void main(String[] arguments) {
        try {
            annotated(null, 2);
        } catch (NullPointerException expected) {
            expected.printStackTrace(System.out);
        }
    }
}
