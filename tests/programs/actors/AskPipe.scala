package actors

import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props}
import org.apache.pekko.pattern.{AskTimeoutException, ask, pipe}
import org.apache.pekko.util.Timeout
import scala.concurrent.duration._

/** Clients draw two tickets each by `ask`. One more question is never answered. */
object AskPipe {
  case object Draw
  case object Ignored

  final class Tickets extends Actor {
    private val numbers = Iterator.from(1)

    def receive: Receive = {
      case Draw    => sender() ! numbers.next()
      case Ignored =>
    }
  }

  final class Client(tickets: ActorRef, printer: ActorRef) extends Actor {
    import context.dispatcher
    private implicit val timeout: Timeout = 30.seconds

    def receive: Receive = {
      case Draw            => (tickets ? Draw).zip(tickets ? Draw).pipeTo(self)
      case (first, second) => printer ! s"${self.path.name} drew $first and $second"
    }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("ask-pipe")
    import system.dispatcher
    val printer = Printer.start(system, 5 + 1)
    val tickets = system.actorOf(Props(new Tickets), "tickets")
    for (i <- 1 to 5) system.actorOf(Props(new Client(tickets, printer)), s"client$i") ! Draw
    tickets
      .ask(Ignored)(300.millis)
      .recover { case _: AskTimeoutException => "timed out" }
      .pipeTo(printer)
  }
}
