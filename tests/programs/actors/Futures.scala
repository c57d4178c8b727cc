package actors

import java.util.concurrent.ConcurrentLinkedQueue
import scala.concurrent.ExecutionContext.Implicits.global
import scala.concurrent.duration._
import scala.concurrent.{Await, Future, Promise, blocking}

/** Futures race on the global context, with no actor system. */
object Futures {
  def main(args: Array[String]): Unit = {
    val events = new ConcurrentLinkedQueue[String]
    def step(name: String): String = {
      events.add(name)
      name
    }

    val chains = (1 to 5).map(i => Future(step(s"start$i")).map(_ => step(s"end$i")))
    val first = Future.firstCompletedOf(chains)
    val claim = Promise[Int]()
    val claims = (1 to 3).map(i => Future(claim.trySuccess(i)))
    val sleeper = Future(blocking(Thread.sleep(20))).map(_ => step("woke"))
    val failed = Future[String](throw new IllegalStateException).recover { case _ => step("recovered") }

    Await.ready(Future.sequence(chains ++ claims :+ sleeper :+ failed), 30.seconds)
    println(events)
    println(s"first: ${Await.result(first, 30.seconds)}, claimed by ${claim.future.value}")
  }
}
