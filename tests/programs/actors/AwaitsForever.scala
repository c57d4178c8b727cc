package actors

import org.apache.pekko.actor.{Actor, ActorSystem, Props}
import scala.concurrent.duration.Duration
import scala.concurrent.{Await, Promise}

/** `main` awaits a promise that the actor forgets to keep. */
object AwaitsForever {
  final class Forgetful extends Actor {
    def receive: Receive = { case _: Promise[_] => println("promised") }
  }

  def main(args: Array[String]): Unit = {
    val promise = Promise[Unit]()
    ActorSystem("forever").actorOf(Props(new Forgetful), "forgetful") ! promise
    Await.result(promise.future, Duration.Inf)
  }
}
