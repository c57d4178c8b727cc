package philosophers

import akka.actor.{Actor, ActorRef, Timers}
import scala.concurrent.duration._
import scala.util.Random

object Philosopher {
  case object Hungry
  case object Full
  final case class Left(starved: Boolean)

  val Meals = 3
  val RefusalsBeforeStarving = 40
}

/** Reaches for both chopsticks at once, and puts one back if the other is busy. */
final class Philosopher(left: ActorRef, right: ActorRef, forgetful: Boolean)
    extends Actor
    with Timers {
  import Chopstick._
  import Philosopher._

  private val name = self.path.name
  private var meals = 0
  private var refusals = 0

  override def preStart(): Unit = self ! Hungry

  def receive: Receive = thinking

  private def thinking: Receive = { case Hungry =>
    left ! Take
    right ! Take
    context.become(reaching)
  }

  private def reaching: Receive = {
    case Taken => context.become(holding(sender()))
    case Busy  => context.become(refused)
  }

  private def holding(chopstick: ActorRef): Receive = {
    case Taken => eat()
    case Busy =>
      // Forgetting does harm only if the free chopstick happened to answer first.
      if (!forgetful) chopstick ! Put
      tryLater()
  }

  private def refused: Receive = {
    case Taken =>
      sender() ! Put
      tryLater()
    case Busy => tryLater()
  }

  private def eating: Receive = { case Full =>
    left ! Put
    right ! Put
    println(s"$name has found ${Primes.countBelow(4000 * meals)} primes")
    if (meals == Meals) leave(starved = false) else think()
  }

  private def eat(): Unit = {
    meals += 1
    refusals = 0
    println(s"$name eats meal $meals")
    timers.startSingleTimer(Full, Full, 20.millis)
    context.become(eating)
  }

  private def tryLater(): Unit = {
    refusals += 1
    if (refusals == RefusalsBeforeStarving) leave(starved = true) else think()
  }

  private def think(): Unit = {
    timers.startSingleTimer(Hungry, Hungry, Random.between(10, 50).millis)
    context.become(thinking)
  }

  private def leave(starved: Boolean): Unit = {
    println(if (starved) s"$name starves" else s"$name leaves")
    context.parent ! Left(starved)
    context.stop(self)
  }
}
