package java.lang;

/** What the bridge knows of Akka's and Pekko's classes by name. C has names.h. */
final class TaktAkka {
    static final String TYPED_ADAPTER = ".actor.typed.internal.adapter.ActorAdapter";
    static final String WHEEL = ".actor.LightArrayRevolverScheduler";
    static final String DEAD_QUEUE = ".dispatch.Mailboxes$";
    static final String BOUNDED_QUEUE = "Bounded";
    static final String PRIORITY_QUEUE = "Priority";
    static final String SYSTEM_MESSAGES = ".dispatch.sysmsg.";
    static final String NAME_SEQUENCE = ".SeqActorNameImpl";

    private TaktAkka() {}

    static String[] packages() {
        return new String[] {"akka.", "org.apache.pekko."};
    }

    /** The objects, below a package, whose counters end up in the names of actors. */
    static String[] counting() {
        return new String[] {
            "event.EventStreamUnsubscriber$", "event.ActorClassificationUnsubscriber$",
            "stream.impl.StreamSupervisor$",  "testkit.TestKit$",
            "testkit.TestActorRef$",          "actor.testkit.typed.internal.TestProbeImpl$"};
    }
}
