package actors

import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props}
import org.apache.pekko.routing._
import scala.concurrent.duration._

/** The routers that RouterPool leaves out, a group, and a pool that resizes itself. */
object Routers {
  final class Worker extends Actor {
    def receive: Receive = { case job: Int =>
      sender() ! s"${self.path.toStringWithoutAddress} did $job"
    }
  }

  final class Client(routers: Seq[ActorRef], printer: ActorRef) extends Actor {
    def receive: Receive = {
      case jobs: Int      => for (job <- 1 to jobs; router <- routers) router ! job
      case answer: String => printer ! s"${self.path.name}: $answer"
    }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("more-routers")
    val worker = Props(new Worker)
    val members = (1 to 2).map(i => system.actorOf(worker, s"member$i").path.toString)
    val resizer = DefaultResizer(lowerBound = 1, upperBound = 3, backoffThreshold = 0, messagesPerResize = 2)
    val routers = Seq(
      "broadcast" -> BroadcastPool(2).props(worker),
      "scatter" -> ScatterGatherFirstCompletedPool(2, within = 60.seconds).props(worker),
      "chopping" -> TailChoppingPool(2, within = 60.seconds, interval = 1.second).props(worker),
      "hashing" -> ConsistentHashingPool(2, hashMapping = { case job => job }).props(worker),
      "balancing" -> BalancingPool(2).props(worker),
      "resizing" -> RoundRobinPool(1, Some(resizer)).props(worker),
      "group" -> RoundRobinGroup(members).props()
    ).map { case (name, props) => system.actorOf(props, name) }

    val answersToAJob = routers.size + 1
    val printer = Printer.start(system, 2 * 3 * answersToAJob)
    for (i <- 1 to 2) system.actorOf(Props(new Client(routers, printer)), s"client$i") ! 3
  }
}
