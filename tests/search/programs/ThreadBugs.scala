package bugs

import java.util.concurrent.{ConcurrentHashMap, CountDownLatch}
import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props}
import org.apache.pekko.testkit.TestProbe
import scala.concurrent.duration._
import scala.util.Try

/** The test's thread moves on too soon. */
object HastyTest extends Case {
  final case class WatchWith(notice: Int)

  final class Watcher(target: ActorRef) extends Actor {
    def receive: Receive = { case WatchWith(notice) =>
      sender() ! Try(context.watchWith(target, notice)).isSuccess
    }
  }

  def run(system: ActorSystem, fixed: Boolean): Unit = {
    val target = system.actorOf(Props.empty, "target")
    val watcher = system.actorOf(Props(new Watcher(target)), "watcher")
    val probe = TestProbe()(system)
    def expectRefusal(): Unit =
      assert(!probe.expectMsgType[Boolean](1.minute), "the second watchWith did not throw")

    probe.send(watcher, WatchWith(1))
    probe.send(watcher, WatchWith(2))
    probe.expectMsg(1.minute, true)
    if (fixed) expectRefusal()
    system.stop(target)
    if (!fixed) expectRefusal()
  }
}

/** A listener on an ordinary thread edits an actor's state. */
object MeddlingListener extends Case {
  final case class Register(leader: String)
  final case class Gone(leader: String)
  final case class Request(leader: String)

  final class Jobs(oldLeaderGone: CountDownLatch, fixed: Boolean) extends Actor {
    private val leaders = new ConcurrentHashMap(java.util.Collections.singletonMap("job", "old"))

    new Thread(
      () => {
        oldLeaderGone.await()
        if (fixed) self ! Gone("old") else leaders.remove("job")
      },
      "listener").start()

    def receive: Receive = {
      case Register(leader) =>
        leaders.put("job", leader)
        sender() ! "registered"
      case Gone(leader)    => leaders.remove("job", leader)
      case Request(leader) => sender() ! (leaders.get("job") == leader)
    }
  }

  def run(system: ActorSystem, fixed: Boolean): Unit = {
    val oldLeaderGone = new CountDownLatch(1)
    val jobs = system.actorOf(Props(new Jobs(oldLeaderGone, fixed)), "jobs")
    val leader = TestProbe()(system)
    oldLeaderGone.countDown()
    leader.send(jobs, Register("new"))
    leader.expectMsg(1.minute, "registered")
    leader.send(jobs, Request("new"))
    assert(leader.expectMsgType[Boolean](1.minute), "the new leader was refused")
  }
}

/** Two threads append to one buffer, each in a single call. */
object SharedBuffer {
  def main(args: Array[String]): Unit = {
    val buffer = scala.collection.mutable.ArrayBuffer.empty[Int]
    val threads = List(1, 2).map(number => new Thread(() => buffer += number))
    threads.foreach(_.start())
    threads.foreach(_.join())
    assert(buffer.sum == 3, "an element was lost")
  }
}
