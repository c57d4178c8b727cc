package actors

import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, FSM, Props}
import scala.concurrent.duration._

/** Visitors pay and push at one state machine, which locks again after a timeout. */
object Turnstile {
  final class Machine(printer: ActorRef) extends FSM[String, Int] {
    private def say(what: String): Unit = printer ! s"${sender().path.name} $what"

    startWith("locked", 0)
    when("locked") {
      case Event("coin", coins) => say(s"pays coin $coins"); goto("open").using(coins + 1)
      case Event("push", _)     => say("is stopped"); stay()
    }
    when("open", stateTimeout = 30.millis) {
      case Event("coin", coins)   => say(s"wastes coin $coins"); stay().using(coins + 1)
      case Event("push", _)       => say("passes"); goto("locked")
      case Event(StateTimeout, _) => goto("locked")
    }
    initialize()
  }

  final class Visitor(machine: ActorRef) extends Actor {
    import context.dispatcher

    def receive: Receive = { case pause: FiniteDuration =>
      machine ! "coin"
      context.system.scheduler.scheduleOnce(pause, machine, "push")
    }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("turnstile")
    val printer = Printer.start(system, 4 * 3 * 2)
    val machine = system.actorOf(Props(new Machine(printer)), "machine")
    val visitors = (1 to 4).map(i => system.actorOf(Props(new Visitor(machine)), s"visitor$i"))
    for (pause <- Seq(0, 30, 60); visitor <- visitors) visitor ! pause.millis
  }
}
