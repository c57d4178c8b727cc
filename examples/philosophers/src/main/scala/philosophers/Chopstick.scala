package philosophers

import akka.actor.{Actor, ActorRef}

object Chopstick {
  case object Take
  case object Put
  case object Taken
  case object Busy
}

/** Lies between two philosophers, and is held by at most one. */
final class Chopstick extends Actor {
  import Chopstick._

  def receive: Receive = onTable

  private def onTable: Receive = { case Take =>
    sender() ! Taken
    context.become(heldBy(sender()))
  }

  private def heldBy(holder: ActorRef): Receive = {
    case Take                      => sender() ! Busy
    case Put if sender() == holder => context.become(onTable)
  }
}
