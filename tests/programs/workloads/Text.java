package workloads;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDate;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.function.LongSupplier;
import java.util.zip.CRC32;

/** Formats, splits, encodes and hashes strings, in one-byte and two-byte characters. */
public final class Text implements LongSupplier {
    private final List<String> words = Words.list(2500);
    private final MessageDigest digest;

    public Text() throws NoSuchAlgorithmException {
        digest = MessageDigest.getInstance("SHA-256");
    }

    @Override
    public long getAsLong() {
        StringBuilder page = new StringBuilder();
        LocalDate day = LocalDate.of(2000, 1, 1);
        for (String word : words) {
            day = day.plusDays(word.length());
            String line = String.format(Locale.ROOT, "%s;%-12s;%8.2f\u20ac", day, word,
                                        day.getDayOfYear() / 7.0);
            for (String field : line.split(";")) {
                page.append(field.trim().toUpperCase(Locale.ROOT).replace('A', '4')).append('\t');
            }
        }
        byte[] encoded =
            Base64.getEncoder().encode(page.toString().getBytes(StandardCharsets.UTF_8));
        String decoded = new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8);
        CRC32 checksum = new CRC32();
        checksum.update(digest.digest(encoded));
        return checksum.getValue() + decoded.lastIndexOf("SULSUL");
    }
}
