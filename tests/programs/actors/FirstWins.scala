package actors

import java.util.concurrent.CompletableFuture
import org.apache.pekko.actor.{Actor, ActorSystem, Props}
import org.apache.pekko.pattern.{Patterns, after, ask, pipe}
import org.apache.pekko.util.Timeout
import scala.concurrent.Future
import scala.concurrent.duration._

/** Asks two replicas, and takes the first answer in each way that there is. */
object FirstWins {
  final class Replica extends Actor {
    def receive: Receive = { case way => sender() ! s"$way: ${self.path.name}" }
  }

  def main(args: Array[String]): Unit = {
    implicit val timeout: Timeout = 30.seconds
    val system = ActorSystem("first-wins")
    import system.dispatcher
    val printer = Printer.start(system, 5 * 4)
    val replicas = (1 to 2).map(i => system.actorOf(Props(new Replica), s"replica$i"))
    def stages(way: String): Seq[CompletableFuture[AnyRef]] =
      replicas.map(Patterns.ask(_, way, java.time.Duration.ofSeconds(30)).toCompletableFuture)

    for (_ <- 1 to 5) {
      Future.firstCompletedOf(replicas.map(_ ? "firstCompletedOf")).pipeTo(printer)
      val deadline = after(1.milli, system.scheduler)(Future.successful("deadline: passed"))
      Future.firstCompletedOf(Seq(deadline, replicas.head ? "deadline")).pipeTo(printer)
      CompletableFuture.anyOf(stages("anyOf"): _*).thenAccept(printer ! _)
      val either = stages("acceptEither")
      either(0).acceptEither(either(1), printer ! _)
    }
  }
}
