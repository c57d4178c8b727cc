package actors

import org.apache.pekko.actor.SupervisorStrategy.{Restart, Resume, Stop}
import org.apache.pekko.actor._

/** Children fail in three ways; their parent resumes, restarts and stops them, and watches. */
object Supervision {
  final class Child extends Actor {
    private var sum = 0

    override def postRestart(reason: Throwable): Unit = println(s"${self.path.name} restarted")

    def receive: Receive = {
      case failure: Exception => throw failure
      case number: Int =>
        sum += number
        println(s"${self.path.name} has $sum")
    }
  }

  final class Parent extends Actor with ActorLogging {
    private var alive = 3

    override val supervisorStrategy: SupervisorStrategy =
      OneForOneStrategy(loggingEnabled = false) {
        case _: ArithmeticException   => Resume
        case _: IllegalStateException => Restart
        case _                        => Stop
      }

    for (i <- 1 to alive) {
      val child = context.watch(context.actorOf(Props(new Child), s"child$i"))
      Seq[Any](1, new ArithmeticException, 2, new IllegalStateException, 4, new RuntimeException)
        .foreach(child ! _)
    }

    def receive: Receive = { case Terminated(child) =>
      log.warning("{} stopped", child)
      alive -= 1
      if (alive == 0) context.system.terminate()
    }
  }

  def main(args: Array[String]): Unit =
    ActorSystem("supervision").actorOf(Props(new Parent), "parent")
}
