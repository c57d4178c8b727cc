package subjects;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Runs, until it is hot, what the JIT replaces, folds or drops. */
public final class Intrinsics {
    private static final String LATIN =
        "The quick brown fox jumps over the lazy dog, na\u00efvely.";
    private static final String WIDE = LATIN + " \u20ac";
    private static final ThreadLocal<AtomicLong> LOCAL = ThreadLocal.withInitial(AtomicLong::new);

    static long strings(int i) {
        String text = (i % 2 == 0 ? LATIN : WIDE) + i + 'c';
        String decoded = new String(text.getBytes(UTF_8), UTF_8);
        return new StringBuilder().append(i).append("x").toString().length() + decoded.hashCode() +
            text.indexOf("lazy") + text.indexOf('z') + text.compareTo(LATIN) +
            (text.equals(decoded) ? 1 : 0) + new String(text.toCharArray()).length() +
            text.getBytes(ISO_8859_1).length + text.getBytes(US_ASCII).length +
            new String(text.getBytes(UTF_8), US_ASCII).length() + text.toUpperCase().length();
    }

    static long numbers(int i) {
        Integer boxed = i;
        Double half = i / 2.0;
        return boxed + half.longValue() + Math.max(i, 7) + Math.abs(-i) + Math.round(Math.sqrt(i)) +
            (long)Math.floor(Math.pow(i, 0.5) + Math.log(i + 1) + Math.sin(i)) +
            Long.numberOfLeadingZeros(i) + Integer.bitCount(i) + Integer.reverseBytes(i) +
            Math.addExact(i, 1) + Double.doubleToLongBits(i) + (Character.isDigit(i % 99) ? 1 : 0) +
            LOCAL.get().addAndGet(i);
    }

    static long arrays(int i) {
        int[] values = new int[50];
        for (int j = 0; j < values.length; j++)
            values[j] = (i + j) * 7919 % 101;
        int[] sorted = values.clone();
        Arrays.sort(sorted);
        byte[] bytes = LATIN.getBytes(ISO_8859_1);
        byte[] other = Arrays.copyOf(bytes, bytes.length);
        other[i % other.length]++;
        Object[] objects = (Object[])Array.newInstance(String.class, 3);
        return Arrays.hashCode(sorted) + (Arrays.equals(values, sorted) ? 1 : 0) +
            (Arrays.equals(bytes, other) ? 1 : 0) + Arrays.copyOf(objects, 5).length +
            ByteBuffer.wrap(bytes).compareTo(ByteBuffer.wrap(other)) +
            ByteBuffer.wrap(other).getInt(i % 9) +
            Base64.getDecoder()
                .decode(Base64.getEncoder().encode(Arrays.copyOf(other, 200)))
                .length;
    }

    static long exceptions(int i, Object[] strings) {
        try {
            switch (i % 5) {
            case 0:
                return strings[i + 1].hashCode();
            case 1:
                return strings[0].hashCode();
            case 2:
                return 1 / (i % 5 - 2);
            case 3:
                return ((Integer)(Object)strings).longValue();
            default:
                strings[0] = i;
                return 0;
            }
        } catch (RuntimeException expected) {
            return 1;
        }
    }

    static long cryptography(int i) throws Exception {
        byte[] bytes =
            BigInteger.valueOf(i + 3).pow(150).modPow(BigInteger.TEN, MODULUS).toByteArray();
        CRC32 checksum = new CRC32();
        checksum.update(bytes, 0, bytes.length);
        byte[] key = MessageDigest.getInstance("SHA-256").digest(bytes);
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"),
                    new GCMParameterSpec(128, key));
        return checksum.getValue() + cipher.doFinal(bytes)[0];
    }

    private static final BigInteger MODULUS =
        BigInteger.ONE.shiftLeft(521).subtract(BigInteger.ONE);

    public static void main(String[] args) throws Throwable {
        Method method = Intrinsics.class.getDeclaredMethod("numbers", int.class);
        MethodHandle handle = MethodHandles.lookup().findStatic(
            Intrinsics.class, "numbers", MethodType.methodType(long.class, int.class));
        ConcurrentSkipListMap<Integer, Integer> skipList = new ConcurrentSkipListMap<>();
        long sum = 0;
        for (int i = 0; i < 2500; i++) {
            sum += strings(i) + arrays(i) + exceptions(i, new String[1]);
            sum +=
                (Long)method.invoke(null, i) + (long)handle.invokeExact(i) + (Long)handle.invoke(i);
            skipList.put(i * 31 % 500, i);
            if (i % 25 == 0)
                sum += cryptography(i);
        }
        System.out.println(sum);
    }
}
