package lightweight;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.Test;

/** Two suites that leave threads in the JDK's own pools. */
public final class Suites {
    public static class First {
        @Test
        public void usesSharedPools() throws Exception {
            Forks.main(new String[] {"order"});
            CompletableFuture<?> late = new CompletableFuture<>();
            CompletableFuture
                .class.getMethod("completeOnTimeout", Object.class, long.class, TimeUnit.class)
                .invoke(late, null, 20, TimeUnit.MILLISECONDS);
            late.get();
        }
    }

    public static class Second extends First {}
}
