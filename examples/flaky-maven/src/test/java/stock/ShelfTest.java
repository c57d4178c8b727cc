package stock;

import org.apache.pekko.actor.testkit.typed.javadsl.ActorTestKit;
import org.apache.pekko.actor.testkit.typed.javadsl.TestProbe;
import org.apache.pekko.actor.typed.ActorRef;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class ShelfTest {
    private static final ActorTestKit kit = ActorTestKit.create("shelves");

    @AfterAll
    static void shutDown() {
        kit.shutdownTestKit();
    }

    @Test
    void sellsNoMoreThanItHolds() {
        ActorRef<Shelf.Command> shelf = kit.spawn(Shelf.holding(1), "shelf");
        TestProbe<Boolean> customer = kit.createTestProbe();

        shelf.tell(new Shelf.Sell(customer.getRef()));
        shelf.tell(new Shelf.Sell(customer.getRef()));

        customer.expectMessage(true);
        customer.expectMessage(false);
    }
}
