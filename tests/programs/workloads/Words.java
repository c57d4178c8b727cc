package workloads;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Made-up words, the same in every run. */
final class Words {
    private static final String[] SYLLABLES = {"ka", "ri", "to", "men", "sul", "a", "ing", "ne"};

    static List<String> list(int count) {
        Random random = new Random(count);
        List<String> words = new ArrayList<>();
        while (words.size() < count) {
            StringBuilder word = new StringBuilder();
            for (int left = 1 + random.nextInt(4); left > 0; left--) {
                word.append(SYLLABLES[random.nextInt(SYLLABLES.length)]);
            }
            words.add(word.toString());
        }
        return words;
    }
}
