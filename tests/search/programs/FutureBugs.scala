package bugs

import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props, Status}
import org.apache.pekko.pattern.{ask, pipe}
import org.apache.pekko.testkit.TestProbe
import scala.concurrent.duration._
import scala.concurrent.{Future, Promise}

/** A Future's callback reads sender(). */
object SenderInCallback extends Case {
  final class Service(fixed: Boolean) extends Actor {
    import context.dispatcher

    def receive: Receive = { case id: Int =>
      val client = sender()
      Future(id).foreach(result => (if (fixed) client else sender()) ! result)
    }
  }

  def run(system: ActorSystem, fixed: Boolean): Unit = {
    val service = system.actorOf(Props(new Service(fixed)), "service")
    val clients = Seq.fill(2)(TestProbe()(system)).zipWithIndex
    for ((client, id) <- clients) client.send(service, id)
    for ((client, id) <- clients) {
      val reply = Option(client.receiveOne(3.seconds))
      assert(reply.contains(id), s"client $id got the reply $reply")
    }
  }
}

/** A request that timed out finishes after its retry. */
object LateAttempt extends Case {
  final case class Enrol(attempt: Int)
  final case class Issued(attempt: Int, token: String, worker: ActorRef)
  final case class Token(text: String)
  final case class Call(token: String)

  final class Registry(fixed: Boolean) extends Actor {
    import context.dispatcher
    private var newest = 0
    private var stored = ""

    def receive: Receive = {
      case Enrol(attempt) =>
        newest = attempt
        val worker = sender()
        Future(Issued(attempt, s"token-$attempt", worker)).pipeTo(self)
      case Issued(attempt, token, worker) =>
        if (!fixed || attempt == newest) {
          stored = token
          worker ! Token(token)
        }
      case Call(token) => sender() ! (token == stored)
    }
  }

  final class Worker(registry: ActorRef, accepted: Promise[Boolean]) extends Actor {
    import context.dispatcher
    private var attempts = 0

    private def enrol(): Unit = {
      attempts += 1
      registry.ask(Enrol(attempts))(1.second).pipeTo(self)
    }

    override def preStart(): Unit = enrol()

    def receive: Receive = {
      case _: Status.Failure => enrol()
      case Token(token)      => registry ! Call(token)
      case answer: Boolean   => accepted.success(answer)
    }
  }

  def run(system: ActorSystem, fixed: Boolean): Unit = {
    val accepted = Promise[Boolean]()
    val registry = system.actorOf(Props(new Registry(fixed)), "registry")
    system.actorOf(Props(new Worker(registry, accepted)), "worker")
    assert(await(accepted.future), "an enrolled worker was refused")
  }
}
