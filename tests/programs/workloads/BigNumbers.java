package workloads;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.function.LongSupplier;

/** Long arithmetic, much of which the JIT replaces by intrinsics. */
public final class BigNumbers implements LongSupplier {
    @Override
    public long getAsLong() {
        BigInteger factorial = BigInteger.ONE;
        for (int i = 2; i <= 2000; i++) {
            factorial = factorial.multiply(BigInteger.valueOf(i));
        }
        BigInteger prime = BigInteger.ONE.shiftLeft(1279).subtract(BigInteger.ONE);
        BigInteger power = factorial.modPow(prime.shiftRight(1), prime);

        MathContext digits = new MathContext(200);
        BigDecimal term = BigDecimal.ONE;
        BigDecimal e = BigDecimal.ONE;
        for (int i = 1; i <= 300; i++) {
            term = term.divide(BigDecimal.valueOf(i), digits);
            e = e.add(term, digits);
        }
        return factorial.pow(2).toString().hashCode() + power.longValue() + e.toString().hashCode();
    }
}
