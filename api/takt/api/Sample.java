package takt.api;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** One sample of an actor, a task or a thread. */
public final class Sample {
    private final String owner;
    private final long ownerId;
    private final long bytecodes;
    private final List<String> stack;

    /** The agent makes samples; a test of a sampler may too. */
    public Sample(String owner, long ownerId, long bytecodes, String... stack) {
        this.owner = owner;
        this.ownerId = ownerId;
        this.bytecodes = bytecodes;
        this.stack = Collections.unmodifiableList(Arrays.asList(stack.clone()));
    }

    /** {@code actor:CLASS}, {@code task} or {@code thread:NAME}. */
    public String owner() {
        return owner;
    }

    /** Tells owners apart, and is the same in a replay. */
    public long ownerId() {
        return ownerId;
    }

    /** How many bytecodes this owner has run since its last sample. */
    public long bytecodes() {
        return bytecodes;
    }

    /** The counted methods, as {@code pkg.Class.method}, innermost first. */
    public List<String> stack() {
        return stack;
    }
}
