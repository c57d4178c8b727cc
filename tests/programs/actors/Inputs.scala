package actors

import java.time.Instant
import java.util.concurrent.ThreadLocalRandom
import java.util.{Date, UUID}
import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props}
import scala.util.Random

/** Prints everything that differs between two plain runs, one `kind: value` to a line. */
object Inputs {
  final class Key(override val toString: String)

  private def readings(): Seq[String] = Seq(
    s"scala random: ${Random.nextLong()}",
    s"java random: ${new java.util.Random().nextLong()}",
    s"math random: ${Math.random()}",
    s"thread-local random: ${ThreadLocalRandom.current().nextLong()}",
    s"uuid: ${UUID.randomUUID()}",
    s"identity hash: ${new Object().hashCode}",
    s"identity order: ${(1 to 12).map(i => new Key(s"k$i")).toSet.mkString(" ")}",
    s"nanoTime: ${System.nanoTime()}",
    s"wall clock: ${System.currentTimeMillis()} ${new Date().getTime} ${Instant.now()}",
    s"processors: ${Runtime.getRuntime.availableProcessors}")

  final class Reader(printer: ActorRef) extends Actor {
    def receive: Receive = { case _ =>
      printer ! (readings() :+ s"reference: $self ${self.hashCode}").mkString("\n")
    }
  }

  def main(args: Array[String]): Unit = {
    readings().foreach(println)
    val system = ActorSystem("inputs")
    val printer = Printer.start(system, 3)
    for (_ <- 1 to 3) system.actorOf(Props(new Reader(printer))) ! "read"
  }
}
