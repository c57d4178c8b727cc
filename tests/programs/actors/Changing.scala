package actors

import org.apache.pekko.actor.{Actor, ActorRef, ActorSystem, Props}

/** Stands for edits of one program. `-Dchange=misroute` sends the third parcel to the wrong depot.
  * With the same messages, `-Dchange=work` doubles the sorter's work and `-Dchange=slip` adds 1.5%.
  */
object Changing {
  final case class Parcel(number: Int)

  private val change = System.getProperty("change", "none")

  final class Sorter(north: ActorRef, south: ActorRef) extends Actor {
    private var checksum = 0

    def receive: Receive = { case parcel: Parcel =>
      weigh(if (change == "work") 200000 else if (change == "slip") 101500 else 100000)
      val misrouted = change == "misroute" && parcel.number == 3
      (if (parcel.number % 2 == 0 || misrouted) south else north) ! parcel
    }

    private def weigh(steps: Int): Unit = {
      var step = 0
      while (step < steps) {
        checksum = checksum * 31 + step
        step += 1
      }
    }
  }

  final class Depot(printer: ActorRef) extends Actor {
    def receive: Receive = { case Parcel(number) => printer ! s"${self.path.name} got $number" }
  }

  def main(args: Array[String]): Unit = {
    val system = ActorSystem("post")
    val printer = Printer.start(system, 6)
    val north = system.actorOf(Props(new Depot(printer)), "north")
    val south = system.actorOf(Props(new Depot(printer)), "south")
    val sorter = system.actorOf(Props(new Sorter(north, south)), "sorter")
    for (number <- 1 to 6) sorter ! Parcel(number)
  }
}
