package actors

import org.apache.pekko.actor._

/** Looks actors up by path while they are being created and stopped, and watches what it finds. */
object Selections {
  final class Nursery extends Actor {
    def receive: Receive = { case i: Int =>
      sender() ! i
      context.actorOf(Props.empty, s"child$i") ! PoisonPill
    }
  }

  final class Seeker(printer: ActorRef) extends Actor {
    def receive: Receive = {
      case i: Int                        => context.actorSelection(s"/user/nursery/child$i") ! Identify(i)
      case ActorIdentity(i, None)        => printer ! s"child$i was not there"
      case ActorIdentity(_, Some(child)) => context.watch(child)
      case Terminated(child)             => printer ! s"${child.path.name} was found, and stopped"
    }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("selections")
    val printer = Printer.start(system, 12)
    val nursery = system.actorOf(Props(new Nursery), "nursery")
    val seeker = system.actorOf(Props(new Seeker(printer)), "seeker")
    for (i <- 1 to 12) nursery.tell(i, seeker)
  }
}
