package stock

import akka.actor.{ActorSystem, Props}
import akka.testkit.{ImplicitSender, TestKit}
import org.scalatest.BeforeAndAfterAll
import org.scalatest.funsuite.AnyFunSuiteLike

abstract class StockSpec(name: String)
    extends TestKit(ActorSystem(name))
    with ImplicitSender
    with AnyFunSuiteLike
    with BeforeAndAfterAll {
  override def afterAll(): Unit = shutdown()
}

final class ShelfSpec extends StockSpec("shelves") {
  test("a shelf sells no more than it holds") {
    val shelf = system.actorOf(Props(new Shelf(1)), "shelf")
    shelf ! Sell
    shelf ! Sell
    expectMsg(true)
    expectMsg(false)
  }
}

final class ClerkSpec extends StockSpec("clerks") {
  // Flaky: nothing orders two clerks. The fix is to give both orders to `early`.
  test("clerks sell what was restocked") {
    val shelf = system.actorOf(Props(new Shelf(0)), "shelf")
    val early = system.actorOf(Props(new Clerk(shelf)), "early")
    val late = system.actorOf(Props(new Clerk(shelf)), "late")
    early ! Restock
    late ! Sell
    expectMsg(true)
  }
}
