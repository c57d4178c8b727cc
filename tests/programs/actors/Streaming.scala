package actors

import org.apache.pekko.actor.ActorSystem
import org.apache.pekko.stream.scaladsl.Source
import scala.concurrent.Future
import scala.concurrent.duration._

/** Two sources merge across asynchronous boundaries, and are grouped by size and time. */
object Streaming {
  def main(args: Array[String]): Unit = {
    implicit val system: ActorSystem = ActorSystem("streaming")
    import system.dispatcher
    val fast = Source(1 to 20).async
    val slow = Source(101 to 110).throttle(2, 20.millis).async
    fast
      .merge(slow)
      .mapAsync(4)(Future(_))
      .mapAsyncUnordered(4)(number => Future(number * number))
      .groupedWithin(4, 25.millis)
      .runForeach(group => println(group.mkString(" ")))
      .onComplete { outcome =>
        println(outcome)
        system.terminate()
      }
  }
}
