package philosophers

/** What the philosophers think about. */
object Primes {
  def countBelow(limit: Int): Int = (2 until limit).count(isPrime)

  private def isPrime(number: Int): Boolean = {
    var divisor = 2
    while (divisor * divisor <= number && number % divisor != 0) divisor += 1
    divisor * divisor > number
  }
}
