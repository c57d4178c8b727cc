package com.example;

import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.AbstractActor;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;

/**
 * The application that the manual's commands name. One run in two fails. With the property `serve`
 * it ends only when it is stopped.
 */
public final class Main {
    static final class Till { static long total; }

    public static final class Ledger extends AbstractActor {
        private final CompletableFuture<Boolean> isSound;

        Ledger(CompletableFuture<Boolean> isSound) {
            this.isSound = isSound;
        }

        private void post(int amount) {
            for (int i = 0; i < 20_000; i++)
                Till.total += amount;
        }

        private void audit() {
            boolean balances = Math.random() < 0.5;
            isSound.complete(balances);
            if (!balances)
                throw new IllegalStateException("the books do not balance");
        }

        @Override
        public Receive createReceive() {
            return receiveBuilder()
                .match(Integer.class, this::post)
                .matchAny(last -> audit())
                .build();
        }
    }

    public static final class Waiter extends AbstractActor {
        @Override
        public void preStart() {
            getContext().actorOf(Props.empty(), "seat");
        }

        @Override
        public Receive createReceive() {
            return emptyBehavior();
        }
    }

    public static void main(String[] arguments) {
        ActorSystem system = ActorSystem.create("shop");
        CompletableFuture<Boolean> isSound = new CompletableFuture<>();
        system.actorOf(Props.create(Waiter.class, Waiter::new), "table");
        ActorRef ledger =
            system.actorOf(Props.create(Ledger.class, () -> new Ledger(isSound)), "db");
        for (int amount = 0; amount < 200; amount++)
            ledger.tell(amount, ActorRef.noSender());
        ledger.tell("audit", ActorRef.noSender());
        int status = isSound.join() ? 0 : 1;
        System.out.println("audited");
        if (Boolean.getBoolean("serve"))
            return;
        system.terminate();
        system.getWhenTerminated().toCompletableFuture().join();
        System.exit(status);
    }
}
