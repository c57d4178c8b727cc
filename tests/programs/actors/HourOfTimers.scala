package actors

import org.apache.pekko.actor.{Actor, ActorSystem, Props, Timers}
import scala.concurrent.duration._

/** Ticks once a second for an hour, then says what both clocks made of it. */
object HourOfTimers {
  case object Tick

  final class Clock extends Actor with Timers {
    private val startNanos = System.nanoTime()
    private val startMillis = System.currentTimeMillis()
    private var ticks = 0
    timers.startTimerAtFixedRate(Tick, Tick, 1.second)

    def receive: Receive = { case Tick =>
      ticks += 1
      if (ticks == 3600) {
        val monotonic = (System.nanoTime() - startNanos).nanos.toUnit(MINUTES).round
        val wall = (System.currentTimeMillis() - startMillis).millis.toUnit(MINUTES).round
        println(s"$ticks ticks in $monotonic minutes, $wall by the wall clock")
        context.system.terminate()
      }
    }
  }

  def main(args: Array[String]): Unit = ActorSystem("hour").actorOf(Props(new Clock), "clock")
}
