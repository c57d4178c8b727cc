package bugs

import com.typesafe.config.ConfigFactory
import org.apache.pekko.actor.ActorSystem
import scala.concurrent.duration.Duration
import scala.concurrent.{Await, Future}

/** What a program throws on purpose. */
final class Planned extends RuntimeException("planned")

/** A small program with an ordering bug, which the argument `fixed` takes away. */
abstract class Case(settings: String = "") {
  protected def run(system: ActorSystem, fixed: Boolean): Unit

  protected final def await[T](result: Future[T]): T = Await.result(result, Duration.Inf)

  final def main(args: Array[String]): Unit = {
    val system = Case.start("case", settings)
    try run(system, args.contains("fixed"))
    finally await(system.terminate())
  }
}

object Case {
  def start(name: String, settings: String = ""): ActorSystem = ActorSystem(
    name,
    ConfigFactory.parseString(s"""
      pekko.loglevel = OFF
      pekko.stdout-loglevel = OFF
      pekko.loggers = []
      pekko.use-slf4j = off
      $settings"""))
}
