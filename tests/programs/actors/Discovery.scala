package actors

import org.apache.pekko.actor.typed.receptionist.{Receptionist, ServiceKey}
import org.apache.pekko.actor.typed.scaladsl.{Behaviors, Routers => TypedRouters}
import org.apache.pekko.actor.typed.{ActorRef, Behavior}

/** Services register with the receptionist while a watcher subscribes and a group routes to them. */
object Discovery {
  private val Services = 4
  private val key = ServiceKey[Int]("service")

  private def service(out: ActorRef[String]): Behavior[Int] = Behaviors.setup { context =>
    context.system.receptionist ! Receptionist.Register(key, context.self)
    Behaviors.receiveMessage { job =>
      out ! s"${context.self.path.name} did $job"
      Behaviors.same
    }
  }

  private def watcher(out: ActorRef[String], seen: Vector[String]): Behavior[Receptionist.Listing] =
    Behaviors.receiveMessage { listing =>
      val names = listing.serviceInstances(key).toList.map(_.path.name)
      val history = seen :+ names.mkString("+")
      if (names.size == Services) out ! s"listings: ${history.mkString(", ")}"
      watcher(out, history)
    }

  def main(args: Array[String]): Unit = TypedPrinter.run("discovery", 1 + 8) { context =>
    val watching = context.spawn(watcher(context.self, Vector.empty), "watcher")
    context.system.receptionist ! Receptionist.Subscribe(key, watching)
    for (i <- 1 to Services) context.spawn(service(context.self), s"service$i")
    val group = context.spawn(TypedRouters.group(key), "group")
    (1 to 8).foreach(group ! _)
  }
}
