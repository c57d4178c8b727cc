package guests;

import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.ByteArrayOutputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.Stream;

/** Prints all that reflection, serialization and Jackson can see of a class. */
public final class Members {
    @SuppressWarnings("serial") // Its default UID is the point.
    public static final class Order implements Serializable {
        static final long LIMIT = Long.getLong("limit", 5);

        public int quantity = 3;
        public ArrayList<String> notes = new ArrayList<>(Arrays.asList("a", "b"));

        public int getTotal() {
            return quantity * 7;
        }
    }

    private static void printSorted(Object[] members) {
        Stream.of(members).map(Object::toString).sorted().forEach(System.out::println);
    }

    public static void main(String[] args) throws Exception {
        printSorted(Order.class.getDeclaredFields());
        printSorted(Order.class.getDeclaredMethods());
        printSorted(Order.class.getDeclaredConstructors());
        printSorted(Order.class.getInterfaces());
        for (Class<?> type : Arrays.asList(Order.class, scala.Tuple3.class, Class.class))
            System.out.println(ObjectStreamClass.lookup(type).getSerialVersionUID());

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new Order());
        }
        System.out.println(Base64.getEncoder().encodeToString(bytes.toByteArray()));
        System.out.println(new JsonMapper().writeValueAsString(new Order()));
    }
}
