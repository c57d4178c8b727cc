package bugs

import org.apache.pekko.actor.ActorSystem
import org.apache.pekko.stream.scaladsl.{BroadcastHub, Keep, Sink, Source}

/** A hub's consumer misses the first element. */
object LateConsumer extends Case {
  def run(actors: ActorSystem, fixed: Boolean): Unit = {
    implicit val system: ActorSystem = actors
    val numbers = Source.queue[Int](8)
    val (queue, lists) =
      if (fixed) {
        val ((queue, first), second) =
          numbers.alsoToMat(Sink.seq)(Keep.both).toMat(Sink.seq)(Keep.both).run()
        (queue, Seq(first, second))
      } else {
        val (queue, hub) = numbers.toMat(BroadcastHub.sink(8))(Keep.both).run()
        (queue, Seq("first", "second").map(name => hub.named(name).runWith(Sink.seq)))
      }
    (1 to 5).foreach(queue.offer)
    queue.complete()
    for (list <- lists.map(await)) assert(list == (1 to 5), s"a consumer saw only $list")
  }
}
