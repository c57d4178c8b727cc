package actors

import com.typesafe.config.ConfigFactory
import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props, Terminated}
import org.apache.pekko.persistence.{PersistentActor, RecoveryCompleted}

/** Clerks race to a persistent actor with an in-memory journal; a second one recovers its events. */
object Ledger {
  private val Entries = 3 * 3

  final class Book(printer: ActorRef) extends PersistentActor {
    private var entries = Vector.empty[String]

    def persistenceId: String = "book"

    def receiveRecover: Receive = {
      case entry: String     => entries :+= entry
      case RecoveryCompleted => printer ! s"recovered [${entries.mkString(" ")}]"
    }

    def receiveCommand: Receive = { case entry: String =>
      persist(entry) { _ =>
        printer ! s"stored $entry as $lastSequenceNr"
        if (lastSequenceNr == Entries) context.stop(self)
      }
    }
  }

  final class Clerk(book: ActorRef) extends Actor {
    def receive: Receive = { case page: Int => book ! s"${self.path.name}.$page" }
  }

  final class Office(printer: ActorRef) extends Actor {
    private val book = context.watch(context.actorOf(Props(new Book(printer)), "book"))
    private val clerks = (1 to 3).map(i => context.actorOf(Props(new Clerk(book)), s"clerk$i"))
    for (page <- 1 to 3; clerk <- clerks) clerk ! page

    def receive: Receive = { case Terminated(_) => context.actorOf(Props(new Book(printer)), "copy") }
  }

  def main(args: Array[String]): Unit = {
    val settings = "pekko.persistence.journal.plugin = pekko.persistence.journal.inmem"
    val system = ActorSystem("ledger", ConfigFactory.parseString(settings))
    val printer = Printer.start(system, Entries + 2)
    system.actorOf(Props(new Office(printer)), "office")
  }
}
