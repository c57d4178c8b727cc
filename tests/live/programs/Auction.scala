package live

import java.util.concurrent.{CountDownLatch, Executors, TimeUnit}
import org.apache.pekko.actor._
import org.apache.pekko.pattern.ask
import scala.concurrent.Await
import scala.concurrent.duration._

/** The first of two bids wins, and the program fails unless it is Ann's. What comes after waits in
  * every way, so that a run which has left its trace must get them all right. */
object Auction {
  final case class Bid(bidder: String)
  case object Open
  case object Close

  final class Bidder(house: ActorRef, name: String, placed: CountDownLatch) extends Actor {
    def receive: Receive = { case Open =>
      house ! Bid(name)
      placed.countDown()
    }
  }

  final class House(placed: CountDownLatch) extends Actor {
    private var bids = Vector.empty[String]
    def receive: Receive = {
      case Open        => placed.await() // so that both bids are in the mailbox
      case Bid(bidder) => bids :+= bidder
      case Close =>
        context.system.scheduler.scheduleOnce(300.millis, sender(), bids)(context.dispatcher)
        context.stop(self)
    }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("auction")
    val placed = new CountDownLatch(2)
    val house = system.actorOf(Props(new House(placed)), "house")
    house ! Open
    for (name <- List("ann", "bob")) system.actorOf(Props(new Bidder(house, name, placed)), name) ! Open
    placed.await()

    val start = System.nanoTime()
    val sleeper = new Thread(() =>
      try Thread.sleep(3600000)
      catch { case _: InterruptedException => println("woken") })
    sleeper.start()
    Thread.sleep(100)
    sleeper.interrupt()
    sleeper.join()
    val pool = Executors.newSingleThreadScheduledExecutor()
    pool.schedule((() => println("scheduled")): Runnable, 50, TimeUnit.MILLISECONDS).get()
    pool.shutdown()
    val bids = Await.result(house.ask(Close)(1.minute).mapTo[Vector[String]], 1.minute)
    house ! Bid("late")
    println(s"waited: ${System.nanoTime() - start >= 400.millis.toNanos}")
    Await.result(system.terminate(), 1.minute)
    println(s"bids: ${bids.mkString(" ")}")
    if (!bids.headOption.contains("ann")) sys.exit(3)
  }
}
