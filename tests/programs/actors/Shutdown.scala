package actors

import org.apache.pekko.Done
import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, CoordinatedShutdown, Props}
import org.apache.pekko.pattern.ask
import org.apache.pekko.util.Timeout
import scala.concurrent.Await
import scala.concurrent.duration._

/** The tasks of one phase of a coordinated shutdown race; the phases keep their order. */
object Shutdown {
  final class Diary extends Actor {
    def receive: Receive = { case entry =>
      println(entry)
      sender() ! Done
    }
  }

  final class Service(diary: ActorRef) extends Actor {
    def receive: Receive = { case phase => diary.forward(s"${self.path.name} passed $phase") }
  }

  def main(args: Array[String]): Unit = {
    implicit val timeout: Timeout = 30.seconds
    val system = ActorSystem("shutdown")
    val shutdown = CoordinatedShutdown(system)
    val diary = system.actorOf(Props(new Diary), "diary")
    for (i <- 1 to 4) {
      val service = system.actorOf(Props(new Service(diary)), s"service$i")
      for (phase <- Seq("service-unbind", "service-requests-done", "service-stop"))
        shutdown.addTask(phase, s"$phase-$i")(() => (service ? phase).mapTo[Done])
    }
    Await.ready(shutdown.run(CoordinatedShutdown.UnknownReason), timeout.duration)
  }
}
