package fidelity

import cats.effect.{IO, IOApp, Ref}
import cats.effect.std.Queue
import cats.syntax.all._
import scala.concurrent.duration._

/** Fibers of cats-effect that share a queue and a counter. */
object Fibers extends IOApp.Simple {
  def run: IO[Unit] = for {
    count <- Ref.of[IO, Int](0)
    queue <- Queue.bounded[IO, Int](4)
    produce = count.updateAndGet(_ + 1).flatMap(queue.offer) >> IO.cede
    producers <- List.fill(4)(produce.replicateA_(25)).parSequence_.start
    taken <- List.fill(2)(queue.take.replicateA(50)).parSequence
    winner <- IO.race(IO.sleep(1.milli), IO.blocking(Thread.sleep(1)))
    _ <- producers.join
    _ <- IO.println(s"$taken $winner")
  } yield ()
}
