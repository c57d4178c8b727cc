package java.lang;

import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Stable;

/**
 * One calling context of the exact profile. The C side is agent/observe/counting/exact.c.
 *
 * <p>Thread.taktTree is a node whose children are the roots of owners, with a takt_name for an id;
 * below those, ids are frames. Thread.taktNode is the current node, or null at the start of a turn.
 * Nothing here calls a method that could be counted.
 */
final class TaktNode {
    private static final int BYTES_A_NODE = 64;
    /** Contexts get this share of the heap, and methods past that limit half as much again. */
    private static final int SHARE_OF_HEAP = 12;

    @Stable static boolean exact;
    /** How many more nodes may be made. Threads race for it, so it is only roughly kept. */
    private static long room;
    /** How far {@code room} may be overdrawn, for nodes that count by method. */
    private static long overdraft;
    private static int cutFrame;
    /** Set by agent/core/region.c. */
    private static boolean outsideRegions;

    final TaktNode parent;
    private final int id;
    private long count;
    private TaktNode firstChild;
    /** The other children, by open addressing, at most half full. */
    private TaktNode[] children;
    private int childCount;
    private boolean isNative;

    private TaktNode(TaktNode parent, int id) {
        this.parent = parent;
        this.id = id;
    }

    static void begin() {
        exact = true;
        room = Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP / BYTES_A_NODE;
        overdraft = room / 2;
    }

    @ForceInline
    TaktNode add(long cost) {
        if (!outsideRegions) {
            count += cost;
            Thread.currentThread().taktCountdown -= cost;
        }
        return this;
    }

    /** Makes the child {@code id} of the current node current; null if nothing can be counted. */
    static TaktNode enter(Thread thread, int id) {
        TaktNode caller = thread.taktNode;
        TaktNode node = caller == null ? null : caller.find(id);
        if (node == null && (node = enterNew(thread, id)) == null)
            return null;
        return thread.taktNode = node;
    }

    /** Native code never leaves its nodes: its Java caller's next charge does, or its next call. */
    static void enterNative(int id, boolean isFirst) {
        Thread thread = Thread.currentThread();
        while (isFirst && thread.taktNode != null && thread.taktNode.isNative)
            thread.taktNode = thread.taktNode.parent;
        TaktNode node = (TaktNode)TaktCounter.enter(id);
        if (node != null)
            node.isNative = true;
    }

    private static TaktNode enterNew(Thread thread, int id) {
        try {
            TaktNode caller = thread.taktNode != null ? thread.taktNode : root(thread);
            if (caller == null)
                return null;
            if (room > 0 || caller.find(id) != null)
                return caller.child(id);
            if (cutFrame == 0)
                cutFrame = noteFull();
            TaktNode cut = root(thread).child(cutFrame);
            return room > -overdraft || cut.find(id) != null ? cut.child(id) : cut;
        } catch (OutOfMemoryError full) {
            // The caller pays, so that totals stay whole. A root cannot, since it is never left.
            room = -overdraft;
            TaktNode caller = thread.taktNode;
            return caller == null || caller.parent == thread.taktTree ? null : caller;
        }
    }

    private static TaktNode root(Thread thread) {
        int name = thread.taktContext == 0 ? -1 : rootOf(thread.taktContext);
        if (name < 0) {
            thread.taktCountdown = TaktCounter.PAUSED;
            return null;
        }
        TaktNode tree = thread.taktTree;
        if (tree == null)
            thread.taktTree = tree = new TaktNode(null, 0);
        return tree.child(name);
    }

    private TaktNode find(int wanted) {
        if (firstChild != null && firstChild.id == wanted)
            return firstChild;
        return children == null ? null : children[slot(children, wanted)];
    }

    private static int slot(TaktNode[] table, int wanted) {
        int mask = table.length - 1;
        int slot = (wanted * 0x9E3779B9 >>> 16) & mask;
        while (table[slot] != null && table[slot].id != wanted)
            slot = (slot + 1) & mask;
        return slot;
    }

    private TaktNode child(int wanted) {
        TaktNode child = find(wanted);
        if (child != null)
            return child;
        child = new TaktNode(this, wanted);
        room--;
        if (firstChild == null)
            return firstChild = child;
        if (children == null || 2 * (childCount + 1) > children.length)
            grow();
        children[slot(children, wanted)] = child;
        childCount++;
        return child;
    }

    private void grow() {
        TaktNode[] larger = new TaktNode[children == null ? 4 : 2 * children.length];
        for (int i = 0; children != null && i < children.length; i++)
            if (children[i] != null)
                larger[slot(larger, children[i].id)] = children[i];
        children = larger;
    }

    /** A node that waits its turn to be written. Trees can be too deep for recursion. */
    private static final class Pending {
        final TaktNode node;
        final int depth;
        final Pending next;

        Pending(TaktNode node, int depth, Pending next) {
            this.node = node;
            this.depth = depth;
            this.next = next;
        }
    }

    private Pending pushChildren(int depth, Pending pending) {
        TaktNode[] others = children;
        for (int i = 0; others != null && i < others.length; i++)
            if (others[i] != null)
                pending = new Pending(others[i], depth, pending);
        return firstChild == null ? pending : new Pending(firstChild, depth, pending);
    }

    /** The thread may still be running; what it counts from now on is lost. */
    static void writeTree(Thread thread, long sink) {
        TaktNode tree = thread.taktTree;
        thread.taktTree = null;
        thread.taktNode = null;
        for (Pending pending = tree == null ? null : tree.pushChildren(0, null); pending != null;) {
            TaktNode node = pending.node;
            writeNode(sink, pending.depth, node.id, node.count);
            room++;
            pending = node.pushChildren(pending.depth + 1, pending.next);
        }
    }

    private static native int rootOf(long context);

    /** Returns the frame to put new contexts under. */
    private static native int noteFull();

    private static native void writeNode(long sink, int depth, int id, long count);
}
