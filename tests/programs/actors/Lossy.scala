package actors

import com.typesafe.config.{Config, ConfigFactory}
import org.apache.pekko.actor.{ActorRef, ActorSystem, Props}
import org.apache.pekko.dispatch.{Envelope, MailboxType, MessageQueue, UnboundedMailbox}

/** A mailbox that loses the number 2 without a word, which is how a blind hook looks from outside. */
final class Lossy(settings: ActorSystem.Settings, config: Config) extends MailboxType {
  require(settings != null && config != null)

  def create(owner: Option[ActorRef], system: Option[ActorSystem]): MessageQueue =
    new UnboundedMailbox.MessageQueue {
      override def enqueue(receiver: ActorRef, envelope: Envelope): Unit =
        if (envelope.message != 2) super.enqueue(receiver, envelope)
    }
}

object Lossy {
  def main(args: Array[String]): Unit = {
    val system = ActorSystem("lossy", ConfigFactory.parseString("lossy.mailbox-type = actors.Lossy"))
    val printer = system.actorOf(Props(new Printer(2)).withMailbox("lossy"), "printer")
    (1 to 3).foreach(printer ! _)
  }
}
