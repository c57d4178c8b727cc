package subjects

/** The shapes that scalac gives to monitors: unlike javac's, its handlers cover nothing. */
object ScalaLocks {
  private var total = 0

  def plain(lock: AnyRef, value: Int): Int = lock.synchronized {
    if (value % 7 == 0) Integer.signum(value) else 100 / (value | 1)
  }

  def nested(outer: AnyRef, inner: AnyRef, value: Int): Int = {
    outer.synchronized {
      var left = value
      while (left > 1000) inner.synchronized { left = Math.abs(left / 8) }
      if (left == 5) return left
      total += 1
    }
    total
  }
}
