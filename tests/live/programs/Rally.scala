package live

import org.apache.pekko.actor._
import scala.concurrent.Await
import scala.concurrent.duration._
import scala.io.StdIn

/** Two actors pass a ball as often as each line of standard input says. */
object Rally {
  final case class Ball(left: Int)

  final class Player extends Actor {
    private var hits = 0L
    def receive: Receive = {
      case Ball(0) => println("rally over")
      case Ball(left) =>
        hits += 1
        sender() ! Ball(left - 1)
    }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("rally")
    val ping = system.actorOf(Props(new Player), "ping")
    val pong = system.actorOf(Props(new Player), "pong")
    println("ready")
    for (line <- Iterator.continually(StdIn.readLine()).takeWhile(_ != null))
      ping.tell(Ball(line.toInt), pong)
    Await.result(system.terminate(), 1.minute)
  }
}
