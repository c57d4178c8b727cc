package philosophers

import akka.actor.{Actor, ActorSystem, Props}
import scala.concurrent.duration.Duration
import scala.concurrent.{Await, Promise}

/** Seats the philosophers, and reports how many starved once all have left. */
final class Table(names: Seq[String], forgetful: Boolean, starved: Promise[Int]) extends Actor {
  private var departures = List.empty[Philosopher.Left]

  override def preStart(): Unit = {
    val chopsticks = names.indices.map(i => context.actorOf(Props(new Chopstick), s"chopstick$i"))
    for ((name, seat) <- names.zipWithIndex) {
      val left = chopsticks(seat)
      val right = chopsticks((seat + 1) % names.size)
      context.actorOf(Props(new Philosopher(left, right, forgetful && seat == 0)), name)
    }
  }

  def receive: Receive = { case departure: Philosopher.Left =>
    departures ::= departure
    if (departures.size == names.size) starved.success(departures.count(_.starved))
  }
}

/** With `--forgetful`, the first philosopher may keep a chopstick. Exits with 1 if any starves. */
object Dinner {
  def main(args: Array[String]): Unit = {
    val names = Seq("Arendt", "Confucius", "Hypatia", "Kant", "Spinoza")
    val outcome = Promise[Int]()
    val system = ActorSystem("dinner")
    system.actorOf(Props(new Table(names, args.contains("--forgetful"), outcome)), "table")

    val starved = Await.result(outcome.future, Duration.Inf)
    Await.ready(system.terminate(), Duration.Inf)
    println(s"Dinner is over: $starved starved")
    if (starved > 0) sys.exit(1)
  }
}
