package workloads

import java.util.function.LongSupplier
import org.apache.pekko.actor.typed.scaladsl.Behaviors
import org.apache.pekko.actor.typed.scaladsl.adapter._
import org.apache.pekko.actor.{Actor, ActorSystem, Props, typed}
import org.apache.pekko.pattern.ask
import org.apache.pekko.stream.scaladsl.Source
import org.apache.pekko.util.Timeout
import scala.concurrent.duration._
import scala.concurrent.{Await, ExecutionContext, Future, Promise}

/** A workload whose round is one Future. */
abstract class FutureWorkload extends LongSupplier {
  protected def round(): Future[Long]
  def getAsLong: Long = Await.result(round(), Duration.Inf)
}

abstract class SystemWorkload extends FutureWorkload with AutoCloseable {
  protected implicit val system: ActorSystem = ActorSystem("work")
  def close(): Unit = Await.ready(system.terminate(), Duration.Inf)
}

/** 100 chains of 100 stages on the global pool. */
final class Futures extends FutureWorkload {
  private implicit val pool: ExecutionContext = ExecutionContext.global

  private def chain(seed: Int) = (1 to 100).foldLeft(Future(seed.toLong))((so, _) => so.map(_ + 1))

  protected def round(): Future[Long] = Future.traverse((1 to 100).toList)(chain).map(_.sum)
}

/** 20,000 elements cross one asynchronous boundary. */
final class AsyncStream extends SystemWorkload {
  protected def round(): Future[Long] = Source(1 to 20000).map(_ + 1).async.runFold(0L)(_ + _)
}

/** 2,000 asks, eight at a time. */
final class Ask extends SystemWorkload {
  private implicit val timeout: Timeout = 1.minute
  private val echo = system.actorOf(Props(new Ask.Echo))

  protected def round(): Future[Long] =
    Source(1 to 2000).mapAsync(8)(n => (echo ? n).mapTo[Int]).runFold(0L)(_ + _)
}

object Ask {
  final class Echo extends Actor {
    def receive: Receive = { case message => sender() ! message }
  }
}

/** Ten pairs of typed actors pass a ball 2,000 times each. */
final class Typed extends SystemWorkload {
  import Typed._
  private val pairs = Vector.fill(10)((system.spawnAnonymous(player), system.spawnAnonymous(player)))

  protected def round(): Future[Long] = {
    val games = for ((first, second) <- pairs) yield {
      val over = Promise[Long]()
      first ! Ball(2000, second, over)
      over.future
    }
    games.reduce(_.zipWith(_)(_ + _)(ExecutionContext.parasitic))
  }
}

object Typed {
  final case class Ball(left: Int, from: typed.ActorRef[Ball], over: Promise[Long])

  private def player: typed.Behavior[Ball] = Behaviors.receive { (context, ball) =>
    if (ball.left == 0) ball.over.success(1)
    else ball.from ! Ball(ball.left - 1, context.self, ball.over)
    Behaviors.same
  }
}
