package generated;

import java.io.*;
import java.util.*;
import java.util.logging.*;

/** Monitors, and the JDK's classes outside java.util.concurrent that lock for themselves. */
final class Monitors {
    /** What these return is safe only while the caller holds the collection's monitor. */
    private static final String TRAVERSALS =
        ".*terator|.*[sS]tream|elements|keys|reversed|.*Names|sequenced.*|.*Entry|get(First|Last)";

    private int guarded;

    static void addTo(Choices<Shared> kinds) {
        kinds.add("Monitor", main -> new Monitors().monitor());
        kinds.add("Vector", main -> new Calls(new Stack<>()).except(TRAVERSALS + "|subList"));
        kinds.add("Hashtable", main -> new Calls(new Hashtable<>()).except(TRAVERSALS));
        kinds.add("Properties", main -> new Calls(new Properties()).except(TRAVERSALS));
        kinds.add("SynchronizedCollections", main -> {
            Calls list = new Calls(Collections.synchronizedList(new ArrayList<>())).as(List.class);
            Calls set = new Calls(Collections.synchronizedSet(new HashSet<>())).as(Set.class);
            Calls map = new Calls(Collections.synchronizedNavigableMap(new TreeMap<>()))
                            .as(NavigableMap.class);
            return Shared.anyOf(list.except(TRAVERSALS), set.except(TRAVERSALS),
                                map.except(TRAVERSALS));
        });
        kinds.add("StringBuffer", main -> {
            StringBuffer text = new StringBuffer();
            return Shared.anyOf(new Calls(text).except("chars|codePoints"),
                                party -> party.note(text.append(party.pick(8)).length()));
        });
        kinds.add("OutputStreams", Monitors::outputStreams);
        kinds.add("Writers", Monitors::writers);
        kinds.add("Readers", main -> readers());
        kinds.add("Pipes", main -> pipes());
        kinds.add("Observable", main -> observable());
        kinds.add("TimeZone", main -> {
            TimeZone zone = new SimpleTimeZone(0, "summer", 2, 1, 0, 0, 9, 1, 0, 0);
            return new Calls(zone).only("getOffset|hashCode");
        });
        kinds.add("ThreadGroup", main -> threadGroup());
        kinds.add("Logger", Monitors::logger);
        kinds.add("Timer", Shared.series(3, main -> {
            Timer timer = new Timer();
            main.program.atEnd(party -> timer.cancel());
            return new Calls(timer).with(TimerTask.class,
                                         party -> Host.timerTask(party.program::tick));
        }));
    }

    private synchronized void change(Party party) throws InterruptedException {
        party.note(guarded++);
        party.dawdle();
        int how = party.pick(8);
        if (how == 0)
            wait(1);
        else if (how == 1)
            notify();
        else if (how == 2)
            notifyAll();
    }

    private Shared monitor() {
        return Shared.anyOf(this::change, party -> party.await(same -> {
            synchronized (this) {
                while (guarded % 3 == 0)
                    wait();
                party.note(guarded);
    }
}));
}

private static Shared outputStreams(Party main) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    OutputStream buffered = new BufferedOutputStream(bytes, 16);
    return Shared.anyOf(new Calls(bytes), new Calls(buffered).except("close"),
                        new Calls(new DataOutputStream(bytes)).only("write|flush"),
                        new Calls(new PrintStream(buffered)).except("close"));
}

private static Shared writers(Party main) {
    StringWriter text = new StringWriter();
    Writer buffered = new BufferedWriter(text, 16);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    return Shared.anyOf(
        new Calls(text), new Calls(buffered).except("close"),
        new Calls(new PrintWriter(buffered)).except("close"), new Calls(new CharArrayWriter()),
        new Calls(new OutputStreamWriter(bytes)).except("close"), party -> party.note(bytes));
}

@SuppressWarnings("deprecation")
private static Shared readers() {
    StringBuilder lines = new StringBuilder();
    for (int i = 0; i < 400; i++)
        lines.append(i).append('\n');
    InputStream bytes = new ByteArrayInputStream(lines.toString().getBytes());
    Reader text = new StringReader(lines.toString());
    String spending = "close|readAll.*";
    return Shared.anyOf(new Calls(bytes).except(spending), new Calls(text).except(spending),
                        new Calls(new BufferedInputStream(bytes, 16)).except(spending),
                        new Calls(new BufferedReader(text, 16)).except(spending),
                        new Calls(new PushbackInputStream(bytes)).only("mark|reset"),
                        new Calls(new StringBufferInputStream(lines.toString())).only("read"));
}

/** A pipe that is empty or full waits a second at a time, which only a flush cuts short. */
private static Shared pipes() throws IOException {
    PipedOutputStream out = new PipedOutputStream();
    PipedWriter writer = new PipedWriter();
    Shared reading = Shared.anyOf(new Calls(new PipedInputStream(out, 4096)).only("read"),
                                  new Calls(new PipedReader(writer, 4096)).only("read"));
    return Shared.anyOf(new Calls(out).only("write|flush"), new Calls(writer).only("write|flush"),
                        party -> party.await(reading));
}

@SuppressWarnings("deprecation")
private static Shared observable() {
    Observable news = new Observable() {
        @Override
        public void notifyObservers() {
            setChanged();
            super.notifyObservers();
        }
    };
    return new Calls(news).as(Observable.class).with(Observer.class, party -> {
        return (Observer)(source, what) -> party.program.tick();
    });
}

private static Shared threadGroup() {
    ThreadGroup group = new ThreadGroup("generated");
    return Shared.anyOf(new Calls(group).only("active.*"),
                        party -> new Thread(group, party.program::tick).start());
}

private static Shared logger(Party main) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Handler handler = Census.count(new StreamHandler(bytes, new SimpleFormatter()));
    Logger logger = Logger.getAnonymousLogger();
    logger.setUseParentHandlers(false);
    logger.addHandler(handler);
    Choice.Maker<Level> levels = party -> party.oneOf(Level.FINE, Level.INFO, Level.SEVERE);
    return Shared.anyOf(party
                        -> logger.log(levels.make(party), "{0}", Arguments.item(party)),
                        party
                        -> logger.setLevel(levels.make(party)),
                        party
                        -> handler.flush(),
                        party
                        -> party.note(new LogRecord(Level.INFO, "").getSequenceNumber()),
                        party -> party.note(bytes));
}
}
