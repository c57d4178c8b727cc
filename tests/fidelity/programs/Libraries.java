package fidelity;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Each scene uses one library from several threads. The argument names it. */
public final class Libraries {
    private static final AtomicInteger COUNT = new AtomicInteger();

    private Libraries() {}

    public static void main(String[] arguments) throws Exception {
        System.out.println(Libraries.class.getDeclaredMethod(arguments[0]).invoke(null));
        System.exit(0);
    }

    /** A digest of what each of three threads got. */
    private static List<Integer> inThreads(int rounds, IntFunction<Object> work) throws Exception {
        Callable<Integer> task = () -> {
            int digest = 0;
            for (int i = 0; i < rounds; i++) {
                digest = 31 * digest + Objects.hashCode(work.apply(i));
                Thread.yield();
            }
            return digest;
        };
        List<Integer> digests = new ArrayList<>();
        for (Future<Integer> done :
             Executors.newFixedThreadPool(3).invokeAll(Collections.nCopies(3, task)))
            digests.add(done.get());
        return digests;
    }

    static Object caffeine() throws Exception {
        LoadingCache<Integer, Integer> cache = Caffeine.newBuilder()
                                                   .maximumSize(20)
                                                   .expireAfterAccess(Duration.ofMillis(5))
                                                   .refreshAfterWrite(Duration.ofMillis(2))
                                                   .recordStats()
                                                   .build(key -> COUNT.incrementAndGet());
        return inThreads(500, i -> {
                   if (i % 50 == 0)
                       cache.invalidate(i % 40);
                   return cache.get(ThreadLocalRandom.current().nextInt(40));
               }) + " " + cache.stats();
    }

    static Object logback() throws Exception {
        LoggerFactory.getLogger("shop").info("open with {}", MDC.get("round"));
        return inThreads(40, i -> {
            MDC.put("round", "" + i);
            LoggerFactory.getLogger("shop.till" + i % 8).info("sold {}", COUNT.incrementAndGet());
            return null;
        });
    }

    static Object reactor() {
        return Flux.range(0, 200)
            .publishOn(Schedulers.parallel(), 16)
            .flatMap(i
                     -> Mono.fromCallable(COUNT::incrementAndGet)
                            .subscribeOn(Schedulers.boundedElastic()),
                     4)
            .mergeWith(
                Flux.interval(Duration.ofMillis(1)).onBackpressureDrop().take(10).map(tick -> - 1))
            .parallel(2)
            .runOn(Schedulers.parallel())
            .map(n -> n + COUNT.get())
            .sequential()
            .collectList()
            .block();
    }
}
