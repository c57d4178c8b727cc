package live

import java.util.concurrent.{CountDownLatch, Executors}
import java.util.concurrent.locks.ReentrantLock
import org.apache.pekko.actor._
import org.apache.pekko.pattern.{ask, pipe}
import scala.concurrent.{Await, Future}
import scala.concurrent.duration._

/** Fields that several parties use. Nothing orders the accesses to those named `racy...`. */
object Sharing {
  var racyStatic = 0
  var safeByMessage = 0
  var safeByMonitor = 0
  var safeByLock = 0
  var safeByVolatile = 0
  var safeByLatch = 0
  var safeByJoin = 0
  var safeByExecutor = 0
  @volatile var isPublished = false
  val lock = new ReentrantLock
  val done = new CountDownLatch(1)

  final class Till extends Actor {
    import context.dispatcher
    private var racyTotal = 0
    private var safeOwn = 0
    private var safeByPipe = 0

    def receive: Receive = {
      case "open" =>
        safeOwn += 1
        safeByPipe += 1
        Future(1).foreach(amount => racyTotal += amount) // the callback
        Future(safeByPipe += 1).map(_ => "piped").pipeTo(self)(sender())
        racyTotal += 1 // the actor
        share()
      case "piped" =>
        safeOwn += 1
        safeByPipe += 1
        sender() ! "closed"
    }
  }

  private def share(): Unit = {
    racyStatic += 1
    synchronized(safeByMonitor += 1)
    lock.lock()
    try safeByLock += 1
    finally lock.unlock()
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("sharing")
    safeByMessage += 1
    val reader = system.actorOf(Props(new Actor {
      def receive: Receive = { case _ =>
        safeByMessage += 1
        safeByVolatile += 1
        isPublished = true
        safeByLatch += 1
        done.countDown()
      }
    }))
    reader ! "go"
    val tills = List("a", "b").map(name => system.actorOf(Props(new Till), name))
    tills.map(_.ask("open")(1.minute)).foreach(Await.result(_, 1.minute))
    while (!isPublished) Thread.sleep(1)
    safeByVolatile += 1
    done.await()
    safeByLatch += 1

    val thread = new Thread(() => safeByJoin += 1)
    thread.start()
    thread.join()
    safeByJoin += 1
    val pool = Executors.newSingleThreadExecutor()
    for (_ <- 1 to 2) {
      safeByExecutor += 1
      pool.submit((() => safeByExecutor += 1): Runnable).get()
    }
    pool.shutdown()
    Await.result(system.terminate(), 1.minute)
  }
}
