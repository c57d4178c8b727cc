package workloads;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/** Sorts, and fills java.util's trees, heaps and hash tables, one of them by identity hash. */
public final class Containers implements LongSupplier {
    private final List<String> words = Words.list(8000);

    @Override
    public long getAsLong() {
        Map<String, Integer> tree = new TreeMap<>();
        Map<String, Integer> table = new ConcurrentHashMap<>();
        Set<Object> identities = new HashSet<>();
        PriorityQueue<Integer> heap = new PriorityQueue<>();
        for (String word : words) {
            heap.add(tree.merge(word, 1, Integer::sum) * table.merge(word, 2, Integer::sum));
            identities.add(new Object());
        }
        long sum = identities.size();
        while (!heap.isEmpty()) {
            sum = sum * 3 + heap.remove();
        }
        List<String> sorted = new ArrayList<>(words);
        Collections.sort(sorted);
        int[] numbers = new Random(1).ints(10000).toArray();
        Arrays.sort(numbers);
        return sum + sorted.get(100).hashCode() + numbers[100];
    }
}
