package bank

import org.apache.pekko.actor.typed.scaladsl.Behaviors
import org.apache.pekko.actor.typed.{Behavior, ActorRef => Ref, ActorSystem => TypedSystem}
import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props}
import scala.concurrent.duration.Duration
import scala.concurrent.{Await, Future, Promise}

/** One program, with classic or with typed actors. A clock and a counter play 500 rounds. Then Ann
  * pays in and Bob draws out, and it exits with 1 if Bob comes first.
  */
object Bank {
  sealed trait Request
  final case class Deposit(amount: Int) extends Request
  final case class Withdraw(amount: Int) extends Request
  case object Audit extends Request
  final case class Tick(round: Int, note: String)
  final case class Tock(round: Int)
  case object Go

  val Rounds = 500
  val overdrawn: Promise[Boolean] = Promise()

  def tick(round: Int): Tick = Tick(round, if (round == 7) "\u001b[31m" else "")

  def report(count: Int): Unit = if (count % 100 == 0) println(s"counted $count")

  def settle(balance: Int, served: Int): Unit = {
    println(s"balance $balance")
    if (balance < 0) {
      overdrawn.success(true)
      throw new IllegalStateException("overdrawn")
    }
    if (served == 2) overdrawn.trySuccess(false)
  }

  def main(args: Array[String]): Unit = {
    val (audit, terminate) = if (args(0) == "typed") Typed.start() else Classic.start()
    if (args.contains("hang")) {
      audit()
      Await.ready(Promise[Unit]().future, Duration.Inf)
    }
    val failed = Await.result(overdrawn.future, Duration.Inf)
    Await.ready(terminate(), Duration.Inf)
    println(if (failed) "the bank fails" else "the bank stands")
    sys.exit(if (failed) 1 else 0)
  }
}

/** Ann and Bob both write it, and nothing orders them. */
object Guestbook {
  var visitor = ""
}

object Classic {
  import Bank._

  final class Counter extends Actor {
    private var count = 0
    def receive: Receive = { case Tick(round, _) =>
      count += 1
      report(count)
      sender() ! Tock(round)
    }
  }

  final class Clock(counter: ActorRef, customers: Seq[ActorRef]) extends Actor {
    override def preStart(): Unit = counter ! tick(1)
    def receive: Receive = {
      case Tock(Rounds) =>
        customers.foreach(_ ! Go)
        context.stop(self)
      case Tock(round) => counter ! tick(round + 1)
    }
  }

  final class Customer(account: ActorRef, request: Request) extends Actor {
    def receive: Receive = { case Go =>
      Guestbook.visitor = self.path.name
      account ! request
    }
  }

  final class Account extends Actor {
    def receive: Receive = serving(0, 0)
    private def serving(balance: Int, served: Int): Receive = {
      case Deposit(amount)  => book(balance + amount, served + 1)
      case Withdraw(amount) => book(balance - amount, served + 1)
      case Audit            =>
    }
    private def book(balance: Int, served: Int): Unit = {
      settle(balance, served)
      context.become(serving(balance, served))
    }
  }

  def start(): (() => Unit, () => Future[Any]) = {
    val system = ActorSystem("bank")
    val account = system.actorOf(Props(new Account), "account")
    val ann = system.actorOf(Props(new Customer(account, Deposit(30))), "ann")
    val bob = system.actorOf(Props(new Customer(account, Withdraw(20))), "bob")
    val counter = system.actorOf(Props(new Counter), "counter")
    system.actorOf(Props(new Clock(counter, Seq(ann, bob))), "clock")
    (() => account ! Audit, () => system.terminate())
  }
}

object Typed {
  import Bank._

  def counter(count: Int, clock: Ref[Tock]): Behavior[Tick] = Behaviors.receiveMessage { tick =>
    report(count + 1)
    clock ! Tock(tick.round)
    counter(count + 1, clock)
  }

  def clock(counter: Future[Ref[Tick]], customers: Seq[Ref[Go.type]]): Behavior[Tock] =
    Behaviors.receiveMessage {
      case Tock(Rounds) =>
        customers.foreach(_ ! Go)
        Behaviors.stopped
      case Tock(round) =>
        counter.value.get.get ! tick(round + 1)
        Behaviors.same
    }

  def customer(account: Ref[Request], request: Request): Behavior[Go.type] =
    Behaviors.receive { (context, _) =>
      Guestbook.visitor = context.self.path.name
      account ! request
      Behaviors.same
    }

  def serving(balance: Int, served: Int): Behavior[Request] = Behaviors.receiveMessage {
    case Deposit(amount)  => book(balance + amount, served + 1)
    case Withdraw(amount) => book(balance - amount, served + 1)
    case Audit            => Behaviors.same
  }

  private def book(balance: Int, served: Int): Behavior[Request] = {
    settle(balance, served)
    serving(balance, served)
  }

  def start(): (() => Unit, () => Future[Any]) = {
    val opened = Promise[Ref[Request]]()
    val guardian = Behaviors.setup[Nothing] { context =>
      val account = context.spawn(serving(0, 0), "account")
      val ann = context.spawn(customer(account, Deposit(30)), "ann")
      val bob = context.spawn(customer(account, Withdraw(20)), "bob")
      val spawned = Promise[Ref[Tick]]()
      val ticking = context.spawn(clock(spawned.future, Seq(ann, bob)), "clock")
      val counting = context.spawn(counter(0, ticking), "counter")
      spawned.success(counting)
      counting ! tick(1)
      opened.success(account)
      Behaviors.empty
    }
    val system = TypedSystem[Nothing](guardian, "bank")
    val account = Await.result(opened.future, Duration.Inf)
    (() => account ! Audit, () => { system.terminate(); system.whenTerminated })
  }
}
