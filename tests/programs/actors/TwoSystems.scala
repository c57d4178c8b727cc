package actors

import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props}

/** Actors of two systems in one JVM, with the same paths, pass balls to each other. */
object TwoSystems {
  final case class Ball(name: String, passesLeft: Int)

  final class Player(printer: ActorRef) extends Actor {
    def receive: Receive = { case Ball(name, left) =>
      printer ! s"${self.path} has $name"
      if (left > 0) sender() ! Ball(name, left - 1)
    }
  }

  def main(args: Array[String]): Unit = {
    val (home, away) = (ActorSystem("home"), ActorSystem("away"))
    home.registerOnTermination(away.terminate())
    val printer = Printer.start(home, 3 * 6)
    for (i <- 1 to 3) {
      val player = Props(new Player(printer))
      home.actorOf(player, s"player$i").tell(Ball(s"ball$i", 5), away.actorOf(player, s"player$i"))
    }
  }
}
