package actors

import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props}
import org.apache.pekko.pattern.{BackoffOpts, BackoffSupervisor}
import scala.concurrent.duration._

/** Connections drop as soon as they are made, and are made again after random pauses. */
object Backoff {
  final class Connection(name: String, attempts: Iterator[Int], printer: ActorRef) extends Actor {
    self ! attempts.next()

    def receive: Receive = { case attempt: Int =>
      printer ! s"$name attempt $attempt"
      if (attempt < 3) context.stop(self)
    }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("backoff")
    val printer = Printer.start(system, 4 * 3)
    for (name <- Seq("north", "east", "south", "west")) {
      val attempts = Iterator.from(1)
      val connection = Props(new Connection(name, attempts, printer))
      val options = BackoffOpts.onStop(connection, "link", 20.millis, 1.second, randomFactor = 1.0)
      system.actorOf(BackoffSupervisor.props(options), name)
    }
  }
}
