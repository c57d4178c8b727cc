import org.apache.pekko.actor.{Actor, ActorSystem, Props}

/** Has secrets in messages, in state at several depths, in an exception and in a printed line. Each
  * begins with "hush", and each other value with "open".
  */
object Vault {
  final case class Key(owner: String, secret: String)
  final case class Deposit(key: Key, note: String, secret: String)
  final case class Refused(reason: String) extends Exception(reason)
  final class Box(val label: String, val secret: String)
  case object Rob

  final class Clerk extends Actor {
    var secret = "hush-field"
    var keys = Map.empty[String, List[Key]]
    var boxes = Vector(new Box("open-label, (\"", "hush-box"))
    var trouble: Option[Throwable] = None

    def receive: Receive = {
      case deposit: Deposit =>
        keys += "open-shelf" -> List(deposit.key)
        trouble = Some(Refused("hush-refusal"))
        println("took " + deposit)
      case Rob => throw new IllegalStateException("robbed in /daylight of " + keys)
    }

    override def postRestart(reason: Throwable): Unit = {
      context.system.terminate()
      ()
    }
  }

  def main(arguments: Array[String]): Unit = {
    val system = ActorSystem("vault")
    val clerk = system.actorOf(Props(new Clerk), "clerk")
    clerk ! Deposit(Key("open-owner", "hush-nested"), "open-note", "hush-message")
    if (arguments.isEmpty) clerk ! Rob
  }
}
