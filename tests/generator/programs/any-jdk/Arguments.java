package generated;

import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

/** Random values for parameters, by their type. */
final class Arguments {
    private static final Map<Class<?>, Choice.Maker<?>> MAKERS = new HashMap<>();

    private Arguments() {}

    static Item item(Party party) {
        return new Item(party.program, party.pick(24));
    }

    private static void add(Choice.Maker<?> maker, Class<?>... types) {
        for (Class<?> type : types)
            MAKERS.put(type, maker);
    }

    private static <T> void callback(Class<T> type, Function<Item, T> around) {
        add(party -> around.apply(item(party)), type);
    }

    private static int number(Item item) {
        return item.call().toString().hashCode() % 8;
    }

    static {
        add(party -> party.pick(8), int.class);
        add(party -> (long)party.pick(8), long.class);
        add(party -> party.pick(8) / 3.0, double.class);
        add(party -> party.pick(8) / 3f, float.class);
        add(party -> (char)('a' + party.pick(8)), char.class);
        add(Party::flip, boolean.class);
        add(party -> "text" + party.pick(8), String.class, CharSequence.class);
        add(party -> ("bytes" + party.pick(8)).getBytes("UTF-8"), byte[].class);
        add(party -> ("chars" + party.pick(8)).toCharArray(), char[].class);
        add(party -> new Object[party.pick(3)], Object[].class);
        add(Party::unit, TimeUnit.class);
        add(party -> Duration.ofNanos(party.pick(200_000)), Duration.class);
        add(party -> new ArithmeticException(), Throwable.class);
        add(Arguments::item, Object.class, Delayed.class, Runnable.class, Callable.class);
        add(party -> new ArrayList<>(Arrays.asList(item(party), item(party))), Collection.class);
        add(party -> Collections.singletonMap(item(party), item(party)), Map.class);
        add(party -> Comparator.reverseOrder(), Comparator.class);
        callback(Supplier.class, item -> item::call);
        callback(Function.class, item -> x -> item.call());
        callback(UnaryOperator.class, item -> x -> item.call());
        callback(BiFunction.class, item -> (x, y) -> number(item) == 0 ? null : item);
        callback(BinaryOperator.class, item -> (x, y) -> item.call());
        callback(Consumer.class, item -> x -> item.run());
        callback(BiConsumer.class, item -> (x, y) -> item.run());
        callback(Predicate.class, item -> x -> number(item) < 2);
        callback(IntFunction.class, item -> Object[] ::new);
        callback(IntUnaryOperator.class, item -> x -> x + number(item));
        callback(LongUnaryOperator.class, item -> x -> x + number(item));
        callback(IntBinaryOperator.class, item -> (x, y) -> x + y + number(item));
        callback(LongBinaryOperator.class, item -> (x, y) -> x + y + number(item));
        callback(DoubleBinaryOperator.class, item -> (x, y) -> x + y + number(item));
        callback(ToIntFunction.class, item -> x -> number(item));
        callback(ToLongFunction.class, item -> x -> number(item));
        callback(ToDoubleFunction.class, item -> x -> number(item));
        callback(ToIntBiFunction.class, item -> (x, y) -> number(item));
        callback(ToLongBiFunction.class, item -> (x, y) -> number(item));
        callback(ToDoubleBiFunction.class, item -> (x, y) -> number(item));
    }

    static Map<Class<?>, Choice.Maker<?>> usual() {
        return new HashMap<>(MAKERS);
    }
}
