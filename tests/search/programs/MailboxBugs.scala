package bugs

import java.util.concurrent.atomic.AtomicInteger
import org.apache.pekko.actor.typed.eventstream.EventStream
import org.apache.pekko.actor.typed.scaladsl.Behaviors
import org.apache.pekko.actor.typed.scaladsl.adapter._
import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, PoisonPill, Props, UnhandledMessage}
import org.apache.pekko.routing.{Broadcast, RandomPool, RoundRobinPool}
import org.apache.pekko.testkit.TestProbe
import scala.concurrent.Promise
import scala.concurrent.duration._

/** Two reporters, and the last one wins. */
object TwoReporters extends Case {
  case object Start
  case object Started
  case object Loading
  case object Running

  final class Reporter(reports: Seq[Any]) extends Actor {
    def receive: Receive = { case Started => reports.foreach(sender() ! _) }
  }

  final class Master(worker: ActorRef, client: ActorRef, shown: Promise[Any]) extends Actor {
    private var reports = 0

    def receive: Receive = {
      case Start =>
        worker ! Started
        client ! Started
      case report =>
        reports += 1
        if (reports == 2) shown.success(report)
    }
  }

  def run(system: ActorSystem, fixed: Boolean): Unit = {
    val (workers, clients) =
      if (fixed) (Seq(Loading, Running), Nil) else (Seq(Loading), Seq(Running))
    val worker = system.actorOf(Props(new Reporter(workers)), "worker")
    val client = system.actorOf(Props(new Reporter(clients)), "client")
    val shown = Promise[Any]()
    system.actorOf(Props(new Master(worker, client, shown)), "master") ! Start
    val state = await(shown.future)
    assert(state == Running, s"a running job is shown as $state")
  }
}

/** An event is published before the subscription lands. */
object LateSubscription extends Case {
  def run(system: ActorSystem, fixed: Boolean): Unit = {
    val probe = TestProbe()(system)
    val deaf = system.spawn(Behaviors.receiveMessage[String](_ => Behaviors.unhandled), "deaf")
    if (fixed) system.eventStream.subscribe(probe.ref, classOf[UnhandledMessage])
    else system.toTyped.eventStream ! EventStream.Subscribe(probe.ref.toTyped[UnhandledMessage])
    deaf ! "hello"
    assert(probe.receiveOne(3.seconds) != null, "the unhandled message was not published")
  }
}

/** A PoisonPill to a pool router stops routees that still have jobs. */
object PoisonedPool extends Case {
  final class Worker(done: AtomicInteger) extends Actor {
    def receive: Receive = { case _: Int => done.incrementAndGet() }
  }

  def run(system: ActorSystem, fixed: Boolean): Unit = {
    val done = new AtomicInteger
    val pool = system.actorOf(RoundRobinPool(3).props(Props(new Worker(done))), "pool")
    val probe = TestProbe()(system)
    probe.watch(pool)
    (1 to 12).foreach(pool ! _)
    pool ! (if (fixed) Broadcast(PoisonPill) else PoisonPill)
    probe.expectTerminated(pool, 1.minute)
    assert(done.get == 12, s"only ${done.get} of 12 jobs were done")
  }
}

/** A random router skips a routee. No order is to blame. */
object SkippedRoutee extends Case {
  final class Worker extends Actor {
    def receive: Receive = { case _: Int => sender() ! self.path.name }
  }

  def run(system: ActorSystem, fixed: Boolean): Unit = {
    val pool = system.actorOf(RandomPool(3).props(Props(new Worker)), "pool")
    val probe = TestProbe()(system)
    (1 to 12).foreach(pool.tell(_, probe.ref))
    val workers = probe.receiveN(12, 1.minute).toSet
    assert(fixed || workers.size == 3, s"only ${workers.size} of 3 routees got a job")
  }
}
