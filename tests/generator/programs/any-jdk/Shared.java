package generated;

import java.util.ArrayList;
import java.util.List;

/** Something that the parties of a program have in common. */
interface Shared {
    /** Does one random thing with it, and notes what came of that. */
    void use(Party party) throws Exception;

    static Shared anyOf(Shared... ways) {
        return party -> ways[party.pick(ways.length)].use(party);
    }

    /** For what is soon spent, as a latch is: the parties move on to fresh ones as they go. */
    static Choice.Maker<Shared> series(int length, Choice.Maker<Shared> maker) {
        return main -> {
            List<Shared> all = new ArrayList<>();
            while (all.size() < length)
                all.add(maker.make(main));
            return party -> all.get(party.progress(length)).use(party);
        };
    }
}
