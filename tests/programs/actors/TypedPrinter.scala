package actors

import org.apache.pekko.actor.typed.scaladsl.{ActorContext, Behaviors}
import org.apache.pekko.actor.typed.{ActorSystem, Behavior}

/** A typed guardian that prints its messages, and ends the program after the last. */
object TypedPrinter {
  def run(name: String, expected: Int)(start: ActorContext[String] => Unit): Unit = {
    val guardian = Behaviors.setup[String] { context =>
      start(context)
      printing(expected)
    }
    ActorSystem(guardian, name)
  }

  private def printing(left: Int): Behavior[String] = Behaviors.receiveMessage { line =>
    println(line)
    if (left == 1) Behaviors.stopped else printing(left - 1)
  }
}
