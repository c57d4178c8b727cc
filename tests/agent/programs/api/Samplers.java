package api;

import takt.api.Sample;
import takt.api.Sampler;

/** Samplers that tests can tell apart by what they do. */
public final class Samplers {
    /** Asks for a sample every 5,000 bytecodes, works hard itself, and prints what it was given. */
    public static final class Steady implements Sampler {
        private long samples;
        private long bytecodes;
        private Sample inOwn;

        @Override
        public synchronized long sample(Sample sample) {
            samples++;
            bytecodes += sample.bytecodes();
            if (sample.stack().contains("subjects.Layers.own"))
                inOwn = sample;
            return 5000 + Tuning.spin() % 1;
        }

        @Override
        public synchronized void end() {
            System.err.println("samples " + samples + "\nbytecodes " + bytecodes);
            System.err.println(inOwn.owner() + inOwn.stack() + " " + inOwn.bytecodes());
        }
    }

    public static final class Throwing implements Sampler {
        @Override
        public long sample(Sample sample) {
            throw new IllegalStateException("no thanks");
        }
    }
}
