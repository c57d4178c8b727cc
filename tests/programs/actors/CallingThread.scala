package actors

import com.typesafe.config.ConfigFactory
import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props}
import org.apache.pekko.testkit.CallingThreadDispatcher

/** Ordinary actors call into two that run on their caller's thread, so turns nest. */
object CallingThread {
  final class Stamp(next: ActorRef) extends Actor {
    private val stamps = Iterator.from(1)
    def receive: Receive = { case text => next ! s"$text ${self.path.name}#${stamps.next()}" }
  }

  def main(args: Array[String]): Unit = {
    val settings = "pekko.actor.serialize-messages = on"
    val system = ActorSystem("calling-thread", ConfigFactory.parseString(settings))
    def nested(name: String, next: ActorRef) =
      system.actorOf(Props(new Stamp(next)).withDispatcher(CallingThreadDispatcher.Id), name)
    val outer = nested("outer", nested("inner", Printer.start(system, 3 * 26 + 1)))
    outer ! "perhaps before it has started"
    val callers = (1 to 3).map(i => system.actorOf(Props(new Stamp(outer)), s"caller$i"))
    for (letter <- 'a' to 'z'; caller <- callers) caller ! letter.toString
  }
}
