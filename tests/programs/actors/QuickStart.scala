package actors

import org.apache.pekko.actor.typed.scaladsl.Behaviors
import org.apache.pekko.actor.typed.{ActorRef, ActorSystem, Behavior}
import scala.io.StdIn

/** A typed system that does a little work and then sits idle, as a first program often does. */
object QuickStart {
  final case class Serve(rally: Int, replyTo: ActorRef[Int])

  private val wall: Behavior[Serve] = Behaviors.receive { (context, serve) =>
    context.log.info(s"rally ${serve.rally} with ${serve.replyTo.path.name}")
    serve.replyTo ! serve.rally
    Behaviors.same
  }

  private def player(opponent: ActorRef[Serve]): Behavior[Int] =
    Behaviors.receive { (context, rally) =>
      if (rally < 3) opponent ! Serve(rally + 1, context.self)
      else println(s"${context.self.path.name} is done")
      Behaviors.same
    }

  def start(): ActorSystem[String] = {
    val court = Behaviors.setup[String] { context =>
      val opponent = context.spawn(wall, "wall")
      Behaviors.receiveMessage { name =>
        context.spawn(player(opponent), name) ! 0
        Behaviors.same
      }
    }
    val system = ActorSystem(court, "court")
    system ! "left"
    system ! "right"
    system
  }
}

object NeverTerminates {
  def main(args: Array[String]): Unit = QuickStart.start()
}

object WaitsForEnter {
  def main(args: Array[String]): Unit = {
    val system = QuickStart.start()
    println("Press Enter to exit")
    println(s"read '${StdIn.readLine()}'")
    system.terminate()
  }
}
