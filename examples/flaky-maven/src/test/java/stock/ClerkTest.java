package stock;

import org.apache.pekko.actor.testkit.typed.javadsl.ActorTestKit;
import org.apache.pekko.actor.testkit.typed.javadsl.TestProbe;
import org.apache.pekko.actor.typed.ActorRef;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class ClerkTest {
    private static final ActorTestKit kit = ActorTestKit.create("clerks");

    @AfterAll
    static void shutDown() {
        kit.shutdownTestKit();
    }

    /** Flaky: nothing orders two clerks. The fix is to give both orders to {@code early}. */
    @Test
    void sellsWhatWasRestocked() {
        ActorRef<Shelf.Command> shelf = kit.spawn(Shelf.holding(0), "shelf");
        ActorRef<Shelf.Command> early = kit.spawn(Clerk.serving(shelf), "early");
        ActorRef<Shelf.Command> late = kit.spawn(Clerk.serving(shelf), "late");
        TestProbe<Boolean> customer = kit.createTestProbe();

        early.tell(Shelf.Restock.ONE);
        late.tell(new Shelf.Sell(customer.getRef()));

        customer.expectMessage(true);
    }
}
