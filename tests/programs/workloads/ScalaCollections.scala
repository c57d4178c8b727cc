package workloads

import java.util.function.LongSupplier
import scala.collection.immutable.TreeMap
import scala.collection.mutable

/** Groups, sorts and folds sales with Scala's collections. */
final class ScalaCollections extends LongSupplier {
  import ScalaCollections.Sale

  private val sales = Vector.tabulate(6000)(i => Sale(s"shop${i * 7 % 61}", i * 31 % 997, i % 13))

  def getAsLong: Long = {
    val byShop = sales.groupBy(_.shop).map { case (shop, sold) => shop -> sold.map(_.price).sum }
    val byItem = sales.foldLeft(TreeMap.empty[Int, Int]) { (totals, sale) =>
      totals.updated(sale.item, totals.getOrElse(sale.item, 0) + sale.price)
    }
    val dearest = sales.toList.filter(_.price > 3).sortBy(sale => (-sale.price, sale.item)).take(50)
    val pairs = mutable.HashSet.empty[(Int, Int)]
    for (Seq(first, second) <- sales.sliding(2)) pairs += first.item -> second.price
    byShop.values.max.toLong + byItem.values.sum + dearest.map(_.item).sum + pairs.size +
      sales.toSet.size
  }
}

object ScalaCollections {
  final case class Sale(shop: String, item: Int, price: Int)
}
