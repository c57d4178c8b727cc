package workloads

import org.apache.pekko.actor.{Actor, ActorRef, Props}
import scala.concurrent.Promise

/** Kinds of actor work that the Savina suite names. In all but Busy a message does next to nothing.
  * Each has one root actor, which begins a round when it is sent a promise.
  */
abstract class Root(answersToARound: Int) extends Actor {
  private var result = Promise[Long]()
  private var answers = 0

  protected def begin(): Unit

  protected def spawn(count: Int)(actor: => Actor): Vector[ActorRef] =
    Vector.fill(count)(context.actorOf(Props(actor)))

  def receive: Receive = {
    case promise: Promise[Long @unchecked] =>
      result = promise
      answers = 0
      begin()
    case _ =>
      answers += 1
      if (answers == answersToARound) result.success(answers.toLong)
  }
}

abstract class RootWorkload(root: => Root) extends ActorWorkload {
  protected val coordinator: ActorRef = system.actorOf(Props(root), "root")
}

case object Done

/** Two actors pass one message back and forth: 10,000 turns a round. */
final class PingPong extends RootWorkload(new PingPong.Table)

object PingPong {
  final class Player extends Actor {
    def receive: Receive = {
      case 0         => context.parent ! Done
      case left: Int => sender() ! left - 1
    }
  }

  final class Table extends Root(1) {
    private val players = spawn(2)(new Player)
    protected def begin(): Unit = players(0).tell(9999, players(1))
  }
}

/** One token makes 10,000 hops round a ring of 100. */
final class Ring extends RootWorkload(new Ring.Circle)

object Ring {
  final class Link extends Actor {
    private var next = self

    def receive: Receive = {
      case neighbour: ActorRef => next = neighbour
      case 0                   => context.parent ! Done
      case left: Int           => next ! left - 1
    }
  }

  final class Circle extends Root(1) {
    private val links = spawn(100)(new Link)
    for (i <- links.indices) links(i) ! links((i + 1) % links.size)
    protected def begin(): Unit = links.head ! 9999
  }
}

/** Eight producers send 5,000 messages each to one consumer. */
final class FanIn extends RootWorkload(new FanIn.Consumer)

object FanIn {
  final class Producer extends Actor {
    def receive: Receive = { case count: Int => for (_ <- 1 to count) sender() ! Done }
  }

  final class Consumer extends Root(8 * 5000) {
    private val producers = spawn(8)(new Producer)
    protected def begin(): Unit = producers.foreach(_ ! 5000)
  }
}

/** One actor sends 1,000 jobs to each of 40 workers. */
final class ForkJoin extends RootWorkload(new ForkJoin.Master(40, 1000, steps = 1))

/** As ForkJoin, with fewer jobs that take about 5 µs each. */
final class Busy extends RootWorkload(new ForkJoin.Master(10, 400, steps = 3500))

object ForkJoin {
  final class Worker(jobs: Int, steps: Int) extends Actor {
    private var state = 1L
    private var done = 0

    def receive: Receive = { case _ =>
      var step = 0
      while (step < steps) {
        state = (state ^ state >>> 29) * 0x9e3779b97f4a7c15L + 1
        step += 1
      }
      done += 1
      if (done % jobs == 0) sender() ! Done
    }
  }

  final class Master(size: Int, jobs: Int, steps: Int) extends Root(size) {
    private val workers = spawn(size)(new Worker(jobs, steps))
    protected def begin(): Unit = for (_ <- 1 to jobs; worker <- workers) worker ! Done
  }
}

/** 1,000 actors are created, answer once and stop. */
final class Creation extends RootWorkload(new Creation.Parent)

object Creation {
  final class Mayfly extends Actor {
    def receive: Receive = { case _ =>
      sender() ! Done
      context.stop(self)
    }
  }

  final class Parent extends Root(1000) {
    protected def begin(): Unit = spawn(1000)(new Mayfly).foreach(_ ! Done)
  }
}

/** Twenty philosophers ask one waiter for their forks until each has eaten 200 times. */
final class Philosophers extends RootWorkload(new Philosophers.Table)

object Philosophers {
  private val Seats = 20

  final case class Hungry(seat: Int)
  final case class Full(seat: Int)

  final class Waiter extends Actor {
    private val eating = new Array[Boolean](Seats)

    def receive: Receive = {
      case Hungry(seat) =>
        eating(seat) = !eating((seat + 1) % Seats) && !eating((seat + Seats - 1) % Seats)
        sender() ! eating(seat)
      case Full(seat) => eating(seat) = false
    }
  }

  final class Philosopher(seat: Int, waiter: ActorRef) extends Actor {
    private var meals = 0

    def receive: Receive = {
      case true =>
        waiter ! Full(seat)
        meals += 1
        if (meals % 200 == 0) context.parent ! Done else waiter ! Hungry(seat)
      case _ => waiter ! Hungry(seat)
    }
  }

  final class Table extends Root(Seats) {
    private val waiter = context.actorOf(Props(new Waiter))
    private val seated =
      Vector.tabulate(Seats)(seat => context.actorOf(Props(new Philosopher(seat, waiter))))
    protected def begin(): Unit = seated.foreach(_ ! false)
  }
}

/** Sixty actors each ping 200 others, picked at random, one after another. */
final class Big extends RootWorkload(new Big.Crowd)

object Big {
  case object Ping
  case object Pong

  final class Member extends Actor {
    private var others = Vector.empty[ActorRef]
    private var draw = self.path.name.hashCode
    private var pongs = 0

    private def ping(): Unit = {
      draw = draw * 1664525 + 1013904223
      others((draw >>> 16) % others.size) ! Ping
    }

    def receive: Receive = {
      case Ping => sender() ! Pong
      case Pong =>
        pongs += 1
        if (pongs % 200 == 0) context.parent ! Done else ping()
      case crowd: Vector[ActorRef @unchecked] =>
        others = crowd
        ping()
    }
  }

  final class Crowd extends Root(60) {
    private val members = spawn(60)(new Member)
    protected def begin(): Unit = members.foreach(_ ! members)
  }
}
