package actors

import org.apache.pekko.actor.{Actor, ActorSystem, PoisonPill, Props}
import org.apache.pekko.testkit.{TestKit, TestProbe}
import scala.concurrent.duration._

/** `main` plays a test: it talks to actors through TestKit probes. */
object Probes {
  final class Echo extends Actor {
    def receive: Receive = { case message => sender() ! s"${self.path.name}:$message" }
  }

  def main(args: Array[String]): Unit = {
    implicit val system: ActorSystem = ActorSystem("probes")
    val patience = 30.seconds
    val probe = TestProbe()
    val echoes = (1 to 4).map(i => system.actorOf(Props(new Echo), s"echo$i"))

    for (round <- 1 to 3; echo <- echoes) probe.send(echo, round)
    println(probe.expectMsgType[String](patience))
    println(probe.receiveN(11, patience).mkString(" "))
    probe.expectNoMessage(30.millis)

    echoes.foreach(probe.watch)
    echoes.foreach(_ ! PoisonPill)
    echoes.foreach(_ => println(probe.receiveOne(patience)))
    TestKit.shutdownActorSystem(system, patience, verifySystemShutdown = true)
  }
}
