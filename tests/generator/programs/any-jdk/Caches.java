package generated;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.text.NumberFormat;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

/** Calls that look pure, and fill caches that the whole JVM shares. */
final class Caches {
    private static final Class<?>[] INTERFACES = {
        Runnable.class, Callable.class,  Executor.class,   Supplier.class, Consumer.class,
        Function.class, Predicate.class, Comparable.class, Iterable.class, Marked.class};

    @Retention(RetentionPolicy.RUNTIME)
    @interface Mark {
        int value();
    }

    @Mark(7)
    interface Marked {}

    private Caches() {}

    static void addTo(Choices<Shared> kinds) {
        kinds.add("Reflection", main -> reflection());
        kinds.add("Formats", main -> formats());
        kinds.add("ClassValue", main -> {
            ClassValue<Integer> numbers = new ClassValue<Integer>() {
                @Override
                protected Integer computeValue(Class<?> type) {
                    return main.program.tick();
                }
            };
            return new Calls(numbers).as(ClassValue.class).with(Class.class, Caches::type);
        });
    }

    private static Class<?> type(Party party) {
        return party.oneOf(INTERFACES);
    }

    private static Shared reflection() {
        ClassLoader loader = Caches.class.getClassLoader();
        return Shared.anyOf(
            party
            -> party.note(Arrays.toString(type(party).getAnnotations())),
            party
            -> party.note(type(party).getMethods().length),
            party
            -> party.note(type(party).toGenericString()),
            party
            -> party.note(EnumSet.allOf(Thread.State.class)),
            party
            -> party.note(loader.getResource("reference.conf") != null),
            party
            -> party.note(ServiceLoader.load(type(party)).iterator().hasNext()),
            party
            -> party.note(MethodHandles.lookup().findVirtual(type(party), "toString",
                                                             MethodType.methodType(String.class))),
            party
            -> party.note(java.io.ObjectStreamClass.lookupAny(type(party))),
            party
            -> party.note(Proxy.newProxyInstance(loader, new Class<?>[] {type(party)},
                                                 (proxy, method, arguments) -> "a proxy")));
    }

    private static Locale locale(Party party) {
        return Locale.forLanguageTag(party.oneOf("en-GB", "de-CH", "fr", "pt-BR", "nl"));
    }

    private static Shared formats() {
        return Shared.anyOf(
            party
            -> party.note(String.format(locale(party), "%,.2f", 1234.5)),
            party
            -> party.note(NumberFormat.getCurrencyInstance(locale(party)).format(3)),
            party
            -> party.note(DateTimeFormatter.ofPattern("d MMM HH:mm z", locale(party))
                              .withZone(ZoneId.of(party.oneOf("Asia/Tokyo", "Europe/Oslo")))
                              .format(Instant.EPOCH)),
            party
            -> party.note(Calendar.getInstance(locale(party)).getFirstDayOfWeek()),
            party
            -> party.note(Charset.forName(party.oneOf("KOI8-R", "IBM437")).encode("text")),
            party
            -> party.note(MessageDigest.getInstance(party.oneOf("MD5", "SHA-256")).digest()[0]),
            party -> party.note(BigInteger.TEN.pow(400 << party.pick(3)).toString().length()));
    }
}
