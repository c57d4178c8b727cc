package actors

import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props}

/** Prints messages as they arrive, and ends the program after the last. */
final class Printer(expected: Int) extends Actor {
  private var printed = 0

  def receive: Receive = { case message =>
    println(message)
    printed += 1
    if (printed == expected) context.system.terminate()
  }
}

object Printer {
  def start(system: ActorSystem, expected: Int): ActorRef =
    system.actorOf(Props(new Printer(expected)), "printer")
}
