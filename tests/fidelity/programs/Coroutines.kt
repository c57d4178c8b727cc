package fidelity

import java.util.concurrent.atomic.AtomicInteger
import kotlinx.coroutines.*
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.sync.Mutex
import kotlinx.coroutines.sync.withLock

/** Coroutines that share a channel, a mutex and a counter. */
fun main() = runBlocking {
    val count = AtomicInteger()
    val channel = Channel<Int>(4)
    val mutex = Mutex()
    val order = mutableListOf<Int>()
    repeat(4) { producer ->
        launch(if (producer == 0) Dispatchers.IO else Dispatchers.Default) {
            repeat(25) {
                channel.send(count.incrementAndGet())
                mutex.withLock { order += producer }
                if (it % 10 == 0) delay(1) else yield()
            }
        }
    }
    val taken = List(2) { async(Dispatchers.Default) { List(50) { channel.receive() } } }.awaitAll()
    println("$taken ${withTimeoutOrNull(1) { delay(1) }} ${mutex.withLock { order.toList() }}")
}
