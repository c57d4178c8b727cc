package bugs

import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props}
import org.apache.pekko.pattern.ask
import org.apache.pekko.routing.RoundRobinPool
import scala.concurrent.duration._
import scala.concurrent.{Await, Future, Promise}
import scala.util.Try

/** Races whose outcomes can be listed by hand. The argument names one, which prints its order. */
object Small {
  final case class Run(script: () => Unit)

  /** Runs scripts in its turns, and gathers all other messages. */
  final class Party(expected: Int, order: Promise[String]) extends Actor {
    private var seen = Vector.empty[Any]

    def receive: Receive = {
      case Run(script) => script()
      case "ping"      => sender() ! "pong"
      case message =>
        seen :+= message
        if (seen.size == expected) order.success(seen.mkString(" "))
    }

    override def postStop(): Unit = if (seen.size < expected) order.success(seen.mkString(" "))
  }

  final class Races(system: ActorSystem) {
    import system.dispatcher

    private def party(expected: Int = 0): (ActorRef, Future[String]) = {
      val order = Promise[String]()
      (system.actorOf(Props(new Party(expected, order))), order.future)
    }

    private def inTurn(script: => Unit): Unit = party()._1 ! Run(() => script)

    private def received(expected: Int)(sends: ActorRef => Unit): Future[String] = {
      val (receiver, order) = party(expected)
      /* Once it has answered it has started, and has a real mailbox. */
      Await.ready(receiver.ask("ping")(1.minute), 1.minute)
      sends(receiver)
      order
    }

    def run(name: String): Future[String] = name match {
      case "three" => received(3)(c => Seq("x", "y", "z").foreach(text => inTurn(c ! text)))
      case "interleaved" =>
        received(3) { c =>
          inTurn { c ! "a1"; c ! "a2" }
          inTurn(c ! "b")
        }
      case "causal" => received(2)(c => inTurn { c ! "a"; inTurn(c ! "b") })
      case "crossing" =>
        val ((x, atX), (y, atY)) = (party(2), party(2))
        inTurn { x ! "a"; y ! "a" }
        inTurn { y ! "b"; x ! "b" }
        atX.zipWith(atY)((first, second) => s"$first / $second")
      case "stopped" => received(2) { c => c ! "1"; c ! "2"; system.stop(c) }.map(seen => s"[$seen]")
      case "future"  => received(2) { c => Future(c ! "task"); inTurn(c ! "actor") }
      case "printing" =>
        received(2)(c => Seq("p ", "q ").foreach(text => inTurn { print(text); c ! "." }))
      case "apart" =>
        Future.sequence(Seq.fill(4)(received(2) { c => inTurn { c ! "1"; c ! "2" } })).map(_.head)
      case "timeout" =>
        val reply = party()._1.ask("ping")(3.seconds)
        reply.transform(result => Try(result.fold(_ => "timeout", _.toString)))
      case "impatient" =>
        val reply = party()._1.ask("ping")(20.millis)
        reply.transform(result => Try(result.fold(_ => "timeout", _.toString)))
      case "timer" =>
        received(2) { c =>
          system.scheduler.scheduleOnce(10.millis, c, "tick")
          inTurn(c ! "message")
        }
      case "cancelled" =>
        received(2) { c =>
          val timer = system.scheduler.scheduleOnce(10.millis, c, "tick")
          inTurn(c ! (if (timer.cancel()) "cancelled" else "late"))
          system.scheduler.scheduleOnce(1.second)(system.stop(c))
        }
      case "routed" =>
        received(2) { c =>
          val pool = system.actorOf(RoundRobinPool(2).props(Props(new Party(0, Promise()))))
          Seq("a", "b").foreach(text => pool ! Run(() => c ! text))
        }
      case "lossy" =>
        received(2) { c =>
          inTurn { c ! "1"; c ! "2" }
          system.scheduler.scheduleOnce(1.second)(system.stop(c))
        }.map(seen => s"[$seen]")
    }
  }

  def main(args: Array[String]): Unit = {
    val system = Case.start("small")
    try println(Await.result(new Races(system).run(args.head), Duration.Inf))
    finally Await.ready(system.terminate(), Duration.Inf)
  }
}
