package workloads

import java.util.function.LongSupplier
import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props}
import scala.concurrent.duration.Duration
import scala.concurrent.{Await, Promise}

/** A workload whose round is one job for a system of actors. */
abstract class ActorWorkload extends LongSupplier with AutoCloseable {
  protected val system: ActorSystem = ActorSystem("work")
  protected def coordinator: ActorRef

  def getAsLong: Long = {
    val result = Promise[Long]()
    coordinator ! result
    Await.result(result.future, Duration.Inf)
  }

  def close(): Unit = Await.ready(system.terminate(), Duration.Inf)
}

/** Counts words: a coordinator deals 2,000 lines to four counters and merges their answers. */
final class Actors extends ActorWorkload {
  protected val coordinator: ActorRef = system.actorOf(Props(new Actors.Coordinator), "coordinator")
}

object Actors {
  final case class Counts(byWord: Map[String, Int])

  private val lines =
    Vector.tabulate(2000)(line => (1 to 12).map(i => s"word${line * i % 97}").mkString(" "))

  final class Counter extends Actor {
    def receive: Receive = { case line: String =>
      sender() ! Counts(line.split(' ').groupMapReduce(identity)(_ => 1)(_ + _))
    }
  }

  final class Coordinator extends Actor {
    private val counters = Vector.tabulate(4)(i => context.actorOf(Props(new Counter), s"count$i"))

    def receive: Receive = { case result: Promise[Long @unchecked] =>
      for ((line, i) <- lines.zipWithIndex) counters(i % counters.size) ! line
      context.become(merging(Map.empty, lines.size, result))
    }

    private def merging(totals: Map[String, Int], left: Int, result: Promise[Long]): Receive = {
      case Counts(byWord) =>
        val merged = byWord.foldLeft(totals) { case (sums, (word, count)) =>
          sums.updated(word, sums.getOrElse(word, 0) + count)
        }
        context.become(if (left == 1) receive else merging(merged, left - 1, result))
        if (left == 1) result.success(merged.values.max.toLong)
    }
  }
}
