package bugs

import org.apache.pekko.actor.{Actor, ActorRef, ExtendedActorSystem, Props, Terminated}
import scala.concurrent.duration._
import scala.concurrent.{Await, Promise}

/** Terminated overtakes the last message between two actor systems on the loopback interface. */
object OvertakenResult {
  private val Artery = """
    pekko.actor.provider = remote
    pekko.remote.use-unsafe-remote-features-outside-cluster = on
    pekko.remote.artery.canonical { hostname = "127.0.0.1", port = 0 }
    pekko.remote.artery.advanced.death-watch-notification-flush-timeout = off"""

  final class Worker(fixed: Boolean) extends Actor {
    def receive: Receive = {
      case "work" =>
        sender() ! "result"
        if (!fixed) context.stop(self)
      case "thanks" => context.stop(self)
    }
  }

  final class Watcher(worker: ActorRef, hasResult: Promise[Boolean]) extends Actor {
    private var result = false
    context.watch(worker) ! "work"

    def receive: Receive = {
      case "result" =>
        result = true
        worker ! "thanks"
      case Terminated(_) => hasResult.success(result)
    }
  }

  def main(args: Array[String]): Unit = {
    val (there, here) = (Case.start("there", Artery), Case.start("here", Artery))
    try {
      there.actorOf(Props(new Worker(args.contains("fixed"))), "worker")
      val address = there.asInstanceOf[ExtendedActorSystem].provider.getDefaultAddress
      val worker = here.actorSelection(s"$address/user/worker").resolveOne(1.minute)
      val hasResult = Promise[Boolean]()
      val found = Await.result(worker, 1.minute)
      here.actorOf(Props(new Watcher(found, hasResult)), "watcher")
      assert(Await.result(hasResult.future, 1.minute), "a finished job has no result")
    } finally Seq(here, there).foreach(system => Await.ready(system.terminate(), 1.minute))
  }
}
