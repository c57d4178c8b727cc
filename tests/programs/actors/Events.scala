package actors

import com.typesafe.config.ConfigFactory
import org.apache.pekko.actor._

/** A subscription races publishers, a stop races its messages, and one message is unhandled. */
object Events {
  final case class News(number: Int)
  case object Closed

  final class Subscriber(printer: ActorRef) extends Actor {
    private var heard = Vector.empty[Int]

    def receive: Receive = {
      case "subscribe" =>
        context.system.eventStream.subscribe(self, classOf[News])
        sender() ! "subscribed"
      case News(number) => heard :+= number
      case Closed       => printer ! s"${self.path.name} heard ${heard.mkString(" ")}"
    }
  }

  final class Publisher(printer: ActorRef) extends Actor {
    private val subscribers = (1 to 3).map(i => context.actorOf(Props(new Subscriber(printer)), s"s$i"))
    subscribers.foreach(_ ! "subscribe")
    self ! News(1)

    def receive: Receive = {
      case News(30) => subscribers.foreach(_ ! Closed)
      case news: News =>
        context.system.eventStream.publish(news)
        self ! News(news.number + 1)
      case "subscribed" =>
    }
  }

  final class Mayfly(printer: ActorRef) extends Actor {
    def receive: Receive = { case number: Int => printer ! s"lived to see $number" }
  }

  final class Listener(printer: ActorRef) extends Actor {
    def receive: Receive = {
      case DeadLetter(number: Int, _, _)   => printer ! s"dead letter $number"
      case UnhandledMessage("what?", _, _) => printer ! "unhandled"
      case _                               =>
    }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("events", ConfigFactory.parseString("pekko.log-dead-letters = off"))
    val printer = Printer.start(system, 3 + 1 + 8)
    val listener = system.actorOf(Props(new Listener(printer)), "listener")
    system.eventStream.subscribe(listener, classOf[DeadLetter])
    system.eventStream.subscribe(listener, classOf[UnhandledMessage])
    system.actorOf(Props(new Publisher(printer)), "publisher") ! "what?"

    val mayfly = system.actorOf(Props(new Mayfly(printer)), "mayfly")
    (1 to 8).foreach(mayfly ! _)
    system.stop(mayfly)
  }
}
