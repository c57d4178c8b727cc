package actors

import org.apache.pekko.actor.ActorSystem
import org.apache.pekko.stream.scaladsl.{BroadcastHub, Keep, MergeHub, Sink, Source}
import scala.concurrent.Await
import scala.concurrent.duration._

/** Streams join and leave a running hub: three producers, and a consumer that comes late. */
object Hubs {
  def main(args: Array[String]): Unit = {
    implicit val system: ActorSystem = ActorSystem("hubs")
    val (inlet, outlet) =
      MergeHub.source[Int](4).take(3 * 10).toMat(BroadcastHub.sink[Int](4))(Keep.both).run()
    val early = outlet.runWith(Sink.seq[Int])
    for (i <- 1 to 3) Source(100 * i until 100 * i + 10).runWith(inlet)
    val late = outlet.runWith(Sink.seq[Int])

    println(s"early: ${Await.result(early, 30.seconds).mkString(" ")}")
    println(s"late: ${Await.result(late, 30.seconds).mkString(" ")}")
    system.terminate()
  }
}
