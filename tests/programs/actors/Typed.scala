package actors

import org.apache.pekko.actor.typed.scaladsl.{Behaviors, Routers => TypedRouters}
import org.apache.pekko.actor.typed.{ActorRef, Behavior, SupervisorStrategy}
import org.apache.pekko.util.Timeout
import scala.concurrent.Future
import scala.concurrent.duration._
import scala.util.control.NoStackTrace

/** Typed actors: a pool, a stash while loading, `pipeToSelf`, `ask` and a supervised restart. */
object Typed {
  sealed trait Command
  final case class Draw(replyTo: ActorRef[String]) extends Command
  final case class Loaded(first: Int) extends Command
  case object Crash extends Command

  private val loading: Behavior[Command] = Behaviors.setup { context =>
    context.pipeToSelf(Future(100)(context.executionContext))(loaded => Loaded(loaded.get))
    Behaviors.withStash(100) { stash =>
      Behaviors.receiveMessage {
        case Loaded(first) => stash.unstashAll(counting(first + stash.size * 100))
        case other =>
          stash.stash(other)
          Behaviors.same
      }
    }
  }

  private def counting(next: Int): Behavior[Command] = Behaviors.receivePartial {
    case (context, Draw(replyTo)) =>
      replyTo ! s"$next from ${context.self.path.name}"
      counting(next + 1)
  }

  private def fragile(out: ActorRef[String]): Behavior[Command] = Behaviors.setup { _ =>
    out ! "fragile started"
    Behaviors.receiveMessage(_ => throw new IllegalStateException("planned") with NoStackTrace)
  }

  private def client(pool: ActorRef[Command], out: ActorRef[String]): Behavior[String] =
    Behaviors.setup { context =>
      implicit val timeout: Timeout = 30.seconds
      for (_ <- 1 to 3) context.ask(pool, (replyTo: ActorRef[String]) => Draw(replyTo))(_.get)
      Behaviors.receiveMessage { answer =>
        out ! s"${context.self.path.name} drew $answer"
        Behaviors.same
      }
    }

  def main(args: Array[String]): Unit = TypedPrinter.run("typed", 4 * 3 + 2) { context =>
    val pool = context.spawn(TypedRouters.pool(2)(loading), "pool")
    for (i <- 1 to 4) context.spawn(client(pool, context.self), s"client$i")
    val backoff = SupervisorStrategy.restartWithBackoff(10.millis, 1.second, 0.5)
    val supervised = Behaviors.supervise(fragile(context.self)).onFailure[IllegalStateException](backoff)
    context.spawn(supervised, "fragile") ! Crash
  }
}
