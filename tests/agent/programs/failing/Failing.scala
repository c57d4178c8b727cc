package failing

import org.apache.pekko.actor.typed.SupervisorStrategy
import org.apache.pekko.actor.typed.scaladsl.Behaviors
import org.apache.pekko.actor.typed.scaladsl.adapter._
import org.apache.pekko.actor.{Actor, ActorSystem, Props}
import org.apache.pekko.pattern.{ask, gracefulStop}
import org.apache.pekko.util.Timeout
import scala.concurrent.duration._
import scala.concurrent.{Await, Promise}

/** Fails in each way that takt notes, and ends normally. The argument is how many letters die. */
object Failing {
  case object Explode
  case object Unknown
  case object Late
  case object Silence

  final class Classic extends Actor {
    def receive: Receive = {
      case Explode => throw new IllegalStateException("classic blast")
      case Silence =>
    }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("failing")
    val classic = system.actorOf(Props(new Classic), "classic")
    classic ! Explode
    classic ! Unknown
    Await.ready(classic.ask(Silence)(Timeout(50.millis)), 1.minute)
    Await.ready(gracefulStop(classic, 1.minute), 1.minute)
    for (_ <- 1 to args(0).toInt) classic ! Late

    val behaviour = Behaviors.receiveMessage[Any] {
      case done: Promise[_] =>
        done.failure(new Exception)
        Behaviors.same
      case _ => throw new ArithmeticException("typed blast")
    }
    val supervised = Behaviors.supervise(behaviour).onFailure[Exception](SupervisorStrategy.restart)
    val typed = system.spawn(supervised, "typed")
    val done = Promise[Unit]()
    typed ! Explode
    typed ! done
    Await.ready(done.future, 1.minute)
    Await.ready(system.terminate(), 1.minute)
  }
}
