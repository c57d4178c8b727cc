package actors

import com.typesafe.config.{Config, ConfigFactory}
import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props}
import org.apache.pekko.dispatch._
import scala.concurrent.duration._

/** Three senders race to a receiver behind each standard mailbox. */
object Mailboxes {
  final case class Plain(from: Int, rank: Int)
  final case class Control(from: Int) extends ControlMessage

  private val byRank = PriorityGenerator {
    case Plain(_, rank) => rank
    case _              => 0
  }

  final class Priority(val settings: ActorSystem.Settings, val config: Config)
      extends UnboundedPriorityMailbox(byRank)

  final class Stable(val settings: ActorSystem.Settings, val config: Config)
      extends BoundedStablePriorityMailbox(byRank, 100, 30.seconds)

  private val kinds = Seq[(String, Class[_])](
    "unbounded" -> classOf[UnboundedMailbox],
    "single-consumer" -> classOf[SingleConsumerOnlyUnboundedMailbox],
    "blocks-when-full" -> classOf[BoundedMailbox],
    "drops-when-full" -> classOf[NonBlockingBoundedMailbox],
    "deque" -> classOf[UnboundedDequeBasedMailbox],
    "control-aware" -> classOf[UnboundedControlAwareMailbox],
    "priority" -> classOf[Priority],
    "stable-priority" -> classOf[Stable])

  final class Receiver(expected: Int, printer: ActorRef) extends Actor {
    private var seen = Vector.empty[Any]

    def receive: Receive = { case message =>
      seen :+= message
      if (seen.size == expected) printer ! s"${self.path.name}: ${seen.mkString(" ")}"
    }
  }

  final class Sender(receivers: Seq[ActorRef]) extends Actor {
    def receive: Receive = { case from: Int =>
      for (message <- Seq[Any](Plain(from, 2), Plain(from, 1), Control(from)))
        receivers.foreach(_ ! message)
    }
  }

  def main(args: Array[String]): Unit = {
    val settings = kinds.map { case (name, kind) =>
      s"""$name { mailbox-type = "${kind.getName}"
                  mailbox-capacity = 100, mailbox-push-timeout-time = 30s }"""
    }
    val system = ActorSystem("mailboxes", ConfigFactory.parseString(settings.mkString("\n")))
    val printer = Printer.start(system, kinds.size)
    val receivers = kinds.map { case (name, _) =>
      system.actorOf(Props(new Receiver(3 * 3, printer)).withMailbox(name), name)
    }
    for (i <- 1 to 3) system.actorOf(Props(new Sender(receivers)), s"sender$i") ! i
  }
}
