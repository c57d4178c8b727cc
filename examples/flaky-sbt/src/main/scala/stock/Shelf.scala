package stock

import akka.actor.{Actor, ActorRef}

case object Restock
case object Sell

/** Holds items, and sells one at a time. */
final class Shelf(private var items: Int) extends Actor {
  def receive: Receive = {
    case Restock => items += 1
    case Sell =>
      sender() ! (items > 0)
      items = (items - 1).max(0)
  }
}

/** Carries orders to the shelf. */
final class Clerk(shelf: ActorRef) extends Actor {
  def receive: Receive = { case order => shelf.forward(order) }
}
