package actors

import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props}

/** Four producers race to one consumer. */
object FanIn {
  final class Producer(consumer: ActorRef) extends Actor {
    def receive: Receive = { case left: Int =>
      consumer ! s"${self.path.name} $left ${(1 to 500 * left).map(_ % 7).sum}"
      if (left > 1) self ! left - 1
    }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("fan-in")
    val printer = Printer.start(system, 4 * 5)
    for (i <- 1 to 4) system.actorOf(Props(new Producer(printer)), s"producer$i") ! 5
  }
}
