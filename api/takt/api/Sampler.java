package takt.api;

/**
 * Your own code, called at every sample. Name the class in the agent's {@code sampler} option; it
 * needs a constructor with no arguments, and a place on the class path.
 *
 * <p>Its work is not counted. It is called on the sampled thread, so from several threads at once,
 * and in the middle of whatever that thread was doing: it should share no object or lock with the
 * program, not even {@code System.out}, until {@link #end}.
 */
public interface Sampler {
    /** What {@link #sample} returns to leave the next interval to takt. */
    long DEFAULT_INTERVAL = 0;

    /**
     * Takes one sample. If it throws, takt says so once and goes on with the default interval.
     *
     * @param sample who was running, and where
     * @return how many bytecodes the sample's owner runs before its next sample
     */
    long sample(Sample sample);

    /** Called once, as the run ends. */
    default void end() {}
}
