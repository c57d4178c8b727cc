package workloads

import java.util.concurrent.atomic.{AtomicLong, LongAdder}
import java.util.concurrent.locks.ReentrantLock
import java.util.concurrent.{ConcurrentHashMap, CountDownLatch, Executors, Semaphore}
import java.util.function.LongSupplier

/** A workload whose round is `steps` steps on each of two threads, or of `-Dthreads`. */
abstract class ThreadWorkload(steps: Int) extends LongSupplier {
  private val ends = new Semaphore(0)
  private val sum = new AtomicLong
  private lazy val starts = Vector.fill(Integer.getInteger("threads", 2).intValue) {
    val start = new Semaphore(0)
    val thread = new Thread(() => serve(start, worker()))
    thread.setDaemon(true)
    thread.start()
    start
  }

  protected abstract class Worker {
    def step(number: Int): Long
  }

  protected def worker(): Worker

  private def round(worker: Worker): Long = {
    var total = 0L
    var number = 0
    while (number < steps) {
      total += worker.step(number)
      number += 1
    }
    total
  }

  private def serve(start: Semaphore, worker: Worker): Unit = while (true) {
    start.acquire()
    sum.addAndGet(round(worker))
    ends.release()
  }

  def getAsLong: Long = {
    starts.foreach(_.release())
    ends.acquire(starts.size)
    sum.getAndSet(0)
  }
}

final class Guarded {
  private val lock = new ReentrantLock
  private val monitor = new Object
  private var count = 0L

  def countLocked(): Long = {
    lock.lock()
    try count += 1
    finally lock.unlock()
    1
  }

  def countSynchronized(): Long = {
    monitor.synchronized(count += 1)
    1
  }
}

final class PrivateLock extends ThreadWorkload(400000) {
  protected def worker(): Worker = new Worker {
    private val guarded = new Guarded
    def step(number: Int): Long = guarded.countLocked()
  }
}

final class PrivateMonitor extends ThreadWorkload(400000) {
  protected def worker(): Worker = new Worker {
    private val guarded = new Guarded
    def step(number: Int): Long = guarded.countSynchronized()
  }
}

final class ContendedLock extends ThreadWorkload(100000) {
  private val guarded = new Guarded
  protected def worker(): Worker = _ => guarded.countLocked()
}

final class ContendedMonitor extends ThreadWorkload(100000) {
  private val guarded = new Guarded
  protected def worker(): Worker = _ => guarded.countSynchronized()
}

/** Both threads count words in one warm map. */
final class ConcurrentMap extends ThreadWorkload(100000) {
  private val words = Array.tabulate(1024)(i => s"word$i")
  private val counts = new ConcurrentHashMap[String, LongAdder]

  protected def worker(): Worker = number => {
    counts.computeIfAbsent(words(number * 31 & 1023), _ => new LongAdder).increment()
    1
  }
}

/** One thread gives 10,000 small tasks to a fixed pool of two. */
final class Executor extends LongSupplier with AutoCloseable {
  private val pool = Executors.newFixedThreadPool(2)

  def getAsLong: Long = {
    val done = new CountDownLatch(10000)
    for (_ <- 1 to 10000) pool.execute(() => done.countDown())
    done.await()
    1
  }

  def close(): Unit = pool.shutdown()
}
