/* What the rest of the agent knows of Akka's and Pekko's classes by name. Their hooks are in the
 * tables one folder up. A glob with dots is over class names, one with slashes over internal
 * names, and one that ends in a semicolon over descriptors. Each suits both libraries. */
#ifndef TAKT_AGENT_HOOKS_AKKA_NAMES_NAMES_H
#define TAKT_AGENT_HOOKS_AKKA_NAMES_NAMES_H

/* Cells and mailboxes: simple names of classes, and paths of fields. */
#define TAKT_AKKA_UNSTARTED_CELL "UnstartedCell"
#define TAKT_AKKA_UNSTARTED_QUEUE "queue"
#define TAKT_AKKA_CELL_ACTOR "_actor"
#define TAKT_AKKA_CELL_BEHAVIOUR "behaviorStack.head"
#define TAKT_AKKA_CELL_MAILBOX "_mailboxDoNotCallMeDirectly"
#define TAKT_AKKA_MAILBOX_QUEUE "messageQueue"
#define TAKT_AKKA_MAILBOX_STATUS "_statusDoNotCallMeDirectly"
#define TAKT_AKKA_MAILBOX_SYSTEM_QUEUE "_systemQueueDoNotCallMeDirectly"
#define TAKT_AKKA_QUEUED_ELEMENT "element"
#define TAKT_AKKA_ENVELOPE "Envelope"
#define TAKT_AKKA_ENVELOPE_MESSAGE "message"
#define TAKT_AKKA_NO_SYSTEM_MESSAGE "NoMessage"
#define TAKT_AKKA_NEXT_SYSTEM_MESSAGE "next"
#define TAKT_AKKA_SYSTEM_MESSAGES "*.dispatch.sysmsg.*"

/* A mailbox's methods, with their descriptors in Akka or in Pekko. */
#define TAKT_AKKA_DEQUEUE(is_akka)                                                                 \
    "dequeue", (is_akka) ? "()Lakka/dispatch/Envelope;" : "()Lorg/apache/pekko/dispatch/Envelope;"
#define TAKT_AKKA_ENQUEUE(is_akka)                                                                 \
    "enqueue", (is_akka)                                                                           \
                   ? "(Lakka/actor/ActorRef;Lakka/dispatch/Envelope;)V"                            \
                   : "(Lorg/apache/pekko/actor/ActorRef;Lorg/apache/pekko/dispatch/Envelope;)V"

/* Actors and their behaviours. */
#define TAKT_AKKA_TYPED_ADAPTER "ActorAdapter"
#define TAKT_AKKA_ADAPTER_BEHAVIOUR "behavior"
#define TAKT_AKKA_INTERCEPTED_BEHAVIOUR "nestedBehavior"
#define TAKT_AKKA_FSM_STATE_NAME "currentState.stateName"
#define TAKT_AKKA_FSM_STATE_DATA "currentState.stateData"
#define TAKT_AKKA_SELF "self"
#define TAKT_AKKA_REFERENCE_TYPE "*/actor/ActorRef;"
#define TAKT_AKKA_STASH "theStash"
#define TAKT_AKKA_STASH_TYPE "*/typed/*dsl/StashBuffer;"
#define TAKT_AKKA_BEHAVIOUR_WRAPPERS                                                               \
    "*.typed.*Behavior*", "*.typed.javadsl.*", "*.typed.scaladsl.*", "*.japi.pf.*",                \
        "*.AbstractActor$Receive"
/* The types of an actor's fields that are not its state. */
#define TAKT_AKKA_MACHINERY_TYPES                                                                  \
    "*/ActorContext;", "*/AbstractActor$ActorContext;", "*/TimerScheduler;",                       \
        "*/SupervisorStrategy;", "*/LoggingAdapter;", "*/actor/FSM$*$;",                           \
        "*/dispatch/*MessageQueueSemantics;"
/* Scala copies these from the library's traits into the application's class. */
#define TAKT_AKKA_PRIVATE_MEMBERS "akka$*", "org$apache$pekko$*"
#define TAKT_AKKA_FORWARDERS "around*", "unhandled", "stash", "unstash*"

/* Values and collections, with the fields that hold their contents. */
#define TAKT_AKKA_REFERENCE "*.actor.ActorRef"
#define TAKT_AKKA_REFERENCE_PATH "path"
#define TAKT_AKKA_PATH "*.actor.*ActorPath"
#define TAKT_AKKA_PATH_PARENT "parent"
#define TAKT_AKKA_PATH_NAME "name"
#define TAKT_AKKA_TYPED_REFERENCE "*.actor.typed.internal.adapter.ActorRefAdapter"
#define TAKT_AKKA_TYPED_REFERENCE_CLASSIC "classicRef"
#define TAKT_AKKA_ENVELOPE_CLASS "*.dispatch." TAKT_AKKA_ENVELOPE
#define TAKT_AKKA_NODE_QUEUE "*.dispatch.AbstractNodeQueue"
#define TAKT_AKKA_BYTE_STRING "*.util.ByteString$ByteString1C"
#define TAKT_AKKA_BYTE_STRING_TEXT "ByteString({bytes})"
#define TAKT_AKKA_LAYOUTS(JAVA, SCALA, NODE)                                                       \
    JAVA("*.dispatch.Abstract*NodeQueue", "_tailDoNotCallMeDirectly|_deqDoNotCallMeDirectly"),     \
        NODE("*.dispatch.Abstract*NodeQueue$Node", "?value _nextDoNotCallMeDirectly"),             \
        JAVA("*.dispatch.*ControlAwareMailbox$MessageQueue", "controlQueue queue"),                \
        JAVA("*.util.BoundedBlockingQueue", "backing"),                                            \
        JAVA("*.util.StablePriority*Queue", "backingQueue"),                                       \
        SCALA("*.typed.internal.StashBufferImpl", "StashBuffer", "@_size _first"),                 \
        NODE("*.typed.internal.StashBufferImpl$Node", "=message next")

/* Failures. The events are case classes in the package of the reference's class. */
#define TAKT_AKKA_DEATH_PACT ".actor.DeathPactException"
#define TAKT_AKKA_ASK_REFERENCE "PromiseActorRef"
#define TAKT_AKKA_REFERENCE_NAME "ActorRef"
#define TAKT_AKKA_EVENT_RECIPIENT "recipient"
#define TAKT_AKKA_EVENT_MESSAGE "message"

/* Their shared state is a mailbox's or a dispatcher's own, or has rows of its own. */
#define TAKT_AKKA_UNORDERED_CLASSES                                                                \
    "akka/dispatch/*", "org/apache/pekko/dispatch/*", "*/actor/ActorCell", "*/actor/dungeon/*",    \
        "*/actor/RepointableActorRef", "*/actor/UnstartedCell"

/* Plain fields that threads share. A Future's thread stores each of the first two, and the stream
 * looks before it has been told. Any sender reads the last, and stopping replaces it. */
#define TAKT_AKKA_RACY_FIELDS(FIELD)                                                               \
    FIELD("*/stream/impl/fusing/MapAsync$Holder", "elem"),                                         \
        FIELD("*/stream/MapAsyncPartitioned$Holder", "out"),                                       \
        FIELD("*/actor/FunctionRef", "messageHandler")

/* Classes and methods for the table of shared state. */
#define TAKT_AKKA_EVENT_STREAM "*/EventStream"
#define TAKT_AKKA_CANCEL "*/Cancellable", "cancel(*"

/* The class and the method that read the jars' manifests, once in a JVM. */
#define TAKT_AKKA_MANIFESTS "*/util/ManifestInfo$"
#define TAKT_AKKA_READ_MANIFESTS "createExtension(*"

#endif
