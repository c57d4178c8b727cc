package actors

import com.typesafe.config.ConfigFactory
import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props}

/** Tokens go round a ring of actors on pinned, thread-pool and fork-join dispatchers. */
object Dispatchers {
  final case class Token(name: String, route: List[ActorRef])

  private val settings = """
    pinned { type = PinnedDispatcher, executor = thread-pool-executor }
    pool {
      type = Dispatcher
      executor = thread-pool-executor
      thread-pool-executor.fixed-pool-size = 2
      throughput = 1
    }"""

  final class Station(printer: ActorRef) extends Actor {
    def receive: Receive = { case Token(name, route) =>
      printer ! s"$name at ${self.path.name} on ${Thread.currentThread.getName}"
      route.headOption.foreach(_ ! Token(name, route.tail))
    }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("dispatchers", ConfigFactory.parseString(settings))
    val dispatchers = List("pinned", "pool", "pool", "pekko.actor.default-dispatcher")
    val printer = Printer.start(system, dispatchers.size * dispatchers.size)
    val ring = dispatchers.zipWithIndex.map { case (dispatcher, i) =>
      system.actorOf(Props(new Station(printer)).withDispatcher(dispatcher), s"station$i")
    }
    for (i <- ring.indices) ring(i) ! Token(s"token$i", ring.drop(i + 1) ++ ring.take(i))
  }
}
