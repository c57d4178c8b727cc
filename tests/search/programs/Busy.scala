package bugs

import java.util.concurrent.CountDownLatch
import org.apache.pekko.actor.{Actor, ActorRef, Props}

/** One race among many turns that have nothing to do with it: a book is read before it is written.
  *
  * Usage: Busy TURNS [chatty] [fixed]. `chatty` adds messages and leaves the race; `fixed` has the
  * reader wait for word from the writer.
  */
object Busy {
  case object Go
  case object Write
  case object Written
  case object Read

  final class Player(done: CountDownLatch) extends Actor {
    def receive: Receive = { case left: Int =>
      if (left > 1) sender() ! left - 1 else done.countDown()
    }
  }

  final class Book(done: CountDownLatch) extends Actor {
    private var isWritten = false

    def receive: Receive = {
      case Write =>
        isWritten = true
        sender() ! Written
      case Read =>
        done.countDown()
        if (!isWritten) throw new IllegalStateException("the book is empty")
    }
  }

  /** Counts down in turns of its own, and then acts. */
  final class Patient(steps: Int, act: ActorRef => Unit, next: Option[ActorRef]) extends Actor {
    def receive: Receive = {
      case Go        => self ! steps
      case left: Int => if (left > 0) self ! left - 1 else act(self)
      case Written   => next.foreach(_ ! Go)
    }
  }

  def main(args: Array[String]): Unit = {
    val (turns, chatty, fixed) = (args.head.toInt, args.contains("chatty"), args.contains("fixed"))
    val pairs = if (turns > 100) 4 else 1
    val system = Case.start("busy")
    val done = new CountDownLatch(pairs + 1)
    val book = system.actorOf(Props(new Book(done)), "book")
    def send(message: Any)(self: ActorRef): Unit = {
      if (chatty) book.tell("about to", self)
      book.tell(message, self)
    }
    val reader = system.actorOf(Props(new Patient(12, send(Read), None)), "reader")
    val follower = Some(reader).filter(_ => fixed)
    system.actorOf(Props(new Patient(2, send(Write), follower)), "writer") ! Go
    if (!fixed) reader ! Go
    for (_ <- 1 to pairs) {
      def player() = system.actorOf(Props(new Player(done)))
      player().tell(turns / pairs, player())
    }
    done.await()
    system.terminate()
  }
}
