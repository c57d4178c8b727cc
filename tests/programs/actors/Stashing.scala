package actors

import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props, Stash}
import org.apache.pekko.pattern.pipe
import scala.concurrent.Future

/** A store puts writes aside while it commits an earlier one. */
object Stashing {
  final case class Write(text: String)
  final case class Committed(text: String)

  final class Store(printer: ActorRef) extends Actor with Stash {
    import context.dispatcher
    private var stashed = 0

    def receive: Receive = { case Write(text) =>
      Future(Committed(text)).pipeTo(self)
      context.become(committing, discardOld = false)
    }

    private def committing: Receive = {
      case Committed(text) =>
        printer ! s"committed $text after stashing $stashed"
        unstashAll()
        context.unbecome()
      case _: Write =>
        stashed += 1
        stash()
    }
  }

  final class Writer(store: ActorRef) extends Actor {
    def receive: Receive = { case count: Int =>
      for (i <- 1 to count) store ! Write(s"${self.path.name}.$i")
    }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("stashing")
    val printer = Printer.start(system, 3 * 4)
    val store = system.actorOf(Props(new Store(printer)), "store")
    for (i <- 1 to 3) system.actorOf(Props(new Writer(store)), s"writer$i") ! 4
  }
}
