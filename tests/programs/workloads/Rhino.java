package workloads;

import java.util.function.LongSupplier;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.Scriptable;

/** Parses and interprets JavaScript. */
public final class Rhino implements LongSupplier {
    private static final String SCRIPT = String.join(
        "\n", "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }",
        "var points = [], seen = {};",
        "for (var i = 0; i < 1000; i++) points.push({x: i * 37 % 101, name: 'p' + i % 50});",
        "points.sort(function (a, b) { return a.x - b.x; });",
        "points.forEach(function (p) { seen[p.name] = (seen[p.name] || 0) + p.x; });",
        "fib(17) + JSON.stringify(seen).replace(/p(\\d)/g, '$1').length;");

    private final Context context = Context.enter();
    private final Scriptable scope;

    public Rhino() {
        context.setOptimizationLevel(-1);
        scope = context.initStandardObjects();
    }

    @Override
    public long getAsLong() {
        return (long)Context.toNumber(context.evaluateString(scope, SCRIPT, "script", 1, null));
    }
}
