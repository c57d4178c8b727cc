package actors

import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props, ReceiveTimeout, Timers}
import scala.concurrent.duration._

/** Repeating timers, a receive timeout, and a cancellation that races its timer. */
object Timing {
  case object Tick

  final class Ticker(period: FiniteDuration, printer: ActorRef) extends Actor with Timers {
    private var ticks = 0
    timers.startTimerAtFixedRate(Tick, Tick, period)

    def receive: Receive = {
      case Tick =>
        ticks += 1
        printer ! s"${self.path.name} tick $ticks"
        if (ticks == 4) {
          timers.cancel(Tick)
          context.setReceiveTimeout(50.millis)
        }
      case ReceiveTimeout =>
        printer ! s"${self.path.name} is idle"
        context.stop(self)
    }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("timing")
    import system.dispatcher
    val printer = Printer.start(system, 4 * 5 + 1)
    for ((period, i) <- Seq(20, 20, 40, 30).zipWithIndex)
      system.actorOf(Props(new Ticker(period.millis, printer)), s"ticker$i")

    val alarm = system.scheduler.scheduleOnce(60.millis, printer, "the alarm rang")
    system.scheduler.scheduleOnce(60.millis) {
      if (alarm.cancel()) printer ! "the alarm was cancelled"
    }
  }
}
