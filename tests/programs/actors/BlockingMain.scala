package actors

import java.util.concurrent.{LinkedBlockingQueue, TimeUnit}
import org.apache.pekko.actor.{Actor, ActorSystem, Props}
import org.apache.pekko.pattern.ask
import org.apache.pekko.util.Timeout
import scala.concurrent.Await
import scala.concurrent.duration._

/** `main` waits in every usual way while actors work, and one actor blocks inside a turn. */
object BlockingMain {
  case object Next

  final class Counter extends Actor {
    private val numbers = Iterator.from(1)
    def receive: Receive = { case Next => sender() ! numbers.next() }
  }

  def main(args: Array[String]): Unit = {
    implicit val timeout: Timeout = 30.seconds
    val system = ActorSystem("blocking")
    val counter = system.actorOf(Props(new Counter), "counter")
    def next(): Any = Await.result(counter ? Next, timeout.duration)
    val results = new LinkedBlockingQueue[String]

    final class Rival extends Actor {
      def receive: Receive = { case Next => results.put(s"${self.path.name} got ${next()}") }
    }
    val rivals = (1 to 3).map(i => system.actorOf(Props(new Rival), s"rival$i"))

    for (_ <- 1 to 3) {
      rivals.foreach(_ ! Next)
      println(s"main got ${next()}")
      Thread.sleep(15)
      rivals.foreach(_ => println(results.take()))
    }
    println(s"left over: ${results.poll(50, TimeUnit.MILLISECONDS)}")
    Await.ready(system.terminate(), timeout.duration)
    println("terminated")
  }
}
