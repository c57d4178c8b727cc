package actors

import java.util.concurrent.atomic.{AtomicLong, AtomicReference}
import java.util.concurrent.locks.ReentrantLock
import java.util.concurrent.{ConcurrentHashMap, ConcurrentLinkedQueue}
import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props}
import scala.collection.concurrent.TrieMap
import scala.util.Try

/** Actors share what they should not: a monitor, a lock, atomics, collections and a lazy value. */
object SharedState {
  final class Shared {
    private val lock = new ReentrantLock
    private val counter = new AtomicLong
    private val latest = new AtomicReference("nobody")
    private val firstInRound = new ConcurrentHashMap[Int, String]
    private val scalaMap = TrieMap.empty[Int, String]
    private val queue = new ConcurrentLinkedQueue[String](java.util.Arrays.asList("head"))
    private var underMonitor, underLock = 0
    @volatile private var flag = "nobody"
    private lazy val founder = latest.get

    private def locked(): Int = {
      lock.lock()
      try { underLock += 1; underLock }
      finally lock.unlock()
    }

    private def swapFlag(name: String): String = {
      val before = flag
      flag = name
      before
    }

    /** Each of these touches the counter from inside a collection's or an atomic's own method. */
    private def fromCallbacks(name: String, round: Int): Long = {
      var sum = 0L
      firstInRound.forEach((_, _) => sum += counter.incrementAndGet())
      firstInRound.compute(-round, (key, _) => s"${counter.incrementAndGet()}${firstInRound.get(-key)}")
      latest.updateAndGet(_ => s"$name${counter.incrementAndGet()}")
      Try(firstInRound.merge(-round, name, (_, _) => sys.error(s"${counter.incrementAndGet()}")))
      sum
    }

    def visit(name: String, round: Int): Seq[Any] = Seq[Any](
      synchronized { underMonitor += 1; underMonitor },
      locked(),
      counter.incrementAndGet(),
      latest.getAndSet(name),
      founder,
      firstInRound.putIfAbsent(round, name),
      scalaMap.put(round, name),
      { queue.add(name); queue.poll() },
      swapFlag(name),
      fromCallbacks(name, round))
  }

  final class Visitor(shared: Shared, printer: ActorRef) extends Actor {
    def receive: Receive = { case round: Int =>
      printer ! s"${self.path.name}: ${shared.visit(self.path.name, round).mkString(" ")}"
    }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("shared")
    val (shared, printer) = (new Shared, Printer.start(system, 4 * 25))
    val visitors = (1 to 4).map(i => system.actorOf(Props(new Visitor(shared, printer)), s"v$i"))
    for (round <- 1 to 25; visitor <- visitors) visitor ! round
  }
}
