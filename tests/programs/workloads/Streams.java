package workloads;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Pipelines of java.util.stream, with many small lambdas. */
public final class Streams implements LongSupplier {
    private final List<String> words = Words.list(20000);

    @Override
    public long getAsLong() {
        Map<Integer, Long> byLength =
            words.stream().collect(Collectors.groupingBy(String::length, Collectors.counting()));
        long vowels = words.stream().flatMapToInt(String::chars).filter(Streams::isVowel).count();
        String longest = words.stream()
                             .distinct()
                             .sorted(Comparator.comparing(String::length).reversed())
                             .limit(100)
                             .collect(Collectors.joining(" "));
        long squares = IntStream.range(0, 50000).boxed().mapToLong(i -> (long)i * i % 11).sum();
        return byLength.get(4) + vowels + longest.hashCode() + squares;
    }

    private static boolean isVowel(int letter) {
        return "aeiou".indexOf(letter) >= 0;
    }
}
