package workloads;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/** Writes objects as JSON, and reads them back as objects and as a tree. */
public final class Jackson implements LongSupplier {
    public static final class Order {
        public int number;
        public String customer;
        public double total;
        public List<String> items;
        public Map<String, Integer> counts = new TreeMap<>();
    }

    private final ObjectMapper mapper = new ObjectMapper();
    private final List<Order> orders = new ArrayList<>();

    public Jackson() {
        List<String> words = Words.list(1505);
        for (int i = 0; i < 1500; i++) {
            Order order = new Order();
            order.number = i;
            order.customer = words.get(i);
            order.total = i * 1.25;
            order.items = new ArrayList<>(words.subList(i, i + 5));
            order.items.forEach(item -> order.counts.put(item, item.length()));
            orders.add(order);
        }
    }

    @Override
    public long getAsLong() {
        try {
            byte[] json = mapper.writeValueAsBytes(orders);
            return json.length + mapper.readValue(json, Order[].class).length +
                mapper.readTree(json).findValues("customer").size();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
