package actors

import org.apache.pekko.actor.SupervisorStrategy.{Restart, Resume, Stop}
import org.apache.pekko.actor._

/** Children fail in three ways; their parent resumes, restarts and stops them, and watches. */
object Supervision {
  final class Child(printer: ActorRef) extends Actor {
    private var sum = 0

    override def postRestart(reason: Throwable): Unit = printer ! s"${self.path.name} restarted"

    def receive: Receive = {
      case failure: Exception => throw failure
      case number: Int =>
        sum += number
        printer ! s"${self.path.name} has $sum"
    }
  }

  final class Parent(printer: ActorRef) extends Actor with ActorLogging {
    override val supervisorStrategy: SupervisorStrategy =
      OneForOneStrategy(loggingEnabled = false) {
        case _: ArithmeticException   => Resume
        case _: IllegalStateException => Restart
        case _                        => Stop
      }

    for (i <- 1 to 3) {
      val child = context.watch(context.actorOf(Props(new Child(printer)), s"child$i"))
      Seq[Any](1, new ArithmeticException, 2, new IllegalStateException, 4, new RuntimeException)
        .foreach(child ! _)
    }

    def receive: Receive = { case Terminated(child) =>
      log.warning("{} stopped", child)
      printer ! s"${child.path.name} stopped"
    }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("supervision")
    val printer = Printer.start(system, 3 * 5)
    system.actorOf(Props(new Parent(printer)), "parent")
  }
}
