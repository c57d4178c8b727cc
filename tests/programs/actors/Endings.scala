package actors

import org.apache.pekko.actor.{Actor, ActorSystem, Props, Timers}
import scala.concurrent.duration._

/** Counts ticks aloud, and at the tenth ends as told: `exit`, `halt`, `throw` or `never`. */
object Endings {
  final class Counter(atTen: () => Unit) extends Actor with Timers {
    private var ticks = 0
    timers.startTimerWithFixedDelay("tick", "tick", 20.millis)

    def receive: Receive = { case "tick" =>
      ticks += 1
      println(s"tick $ticks")
      if (ticks == 10) atTen()
    }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("endings")
    val tenth = new java.util.concurrent.CountDownLatch(1)
    system.actorOf(Props(new Counter(() => tenth.countDown())), "counter")
    tenth.await()
    args(0) match {
      case "exit" => System.exit(3)
      case "halt" => Runtime.getRuntime.halt(4)
      case "throw" =>
        system.terminate()
        throw new IllegalStateException("main gives up")
      case _ =>
    }
  }
}
