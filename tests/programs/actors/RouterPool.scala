package actors

import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props}
import org.apache.pekko.routing.{RandomPool, RoundRobinPool, SmallestMailboxPool}

/** Two clients share three kinds of pool. */
object RouterPool {
  final case class Job(client: String, number: Int)

  final class Worker(printer: ActorRef) extends Actor {
    def receive: Receive = { case Job(client, number) =>
      val digits = BigInt(number + 2).pow(300).toString.length
      printer ! s"${self.path.toStringWithoutAddress} did $client.$number: $digits"
    }
  }

  final class Client(pools: Seq[ActorRef]) extends Actor {
    def receive: Receive = { case jobs: Int =>
      for (number <- 1 to jobs; pool <- pools) pool ! Job(self.path.name, number)
    }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("routers")
    val printer = Printer.start(system, 2 * 3 * 4)
    val worker = Props(new Worker(printer))
    val pools = Seq(
      system.actorOf(RoundRobinPool(3).props(worker), "round-robin"),
      system.actorOf(RandomPool(3).props(worker), "random"),
      system.actorOf(SmallestMailboxPool(3).props(worker), "smallest-mailbox"))
    for (i <- 1 to 2) system.actorOf(Props(new Client(pools)), s"client$i") ! 4
  }
}
