// Constructs whose bytecode only Kotlin's compiler writes.
package hosts

import kotlin.coroutines.Continuation
import kotlin.coroutines.EmptyCoroutineContext
import kotlin.coroutines.resume
import kotlin.coroutines.startCoroutine
import kotlin.coroutines.suspendCoroutine

open class Base(val text: String)

// Branches, a loop and a handler before the call of super.
class Derived(count: Int = 3) :
    Base(try { (1..count).map { 6 / (it - 2) }.toString() } catch (e: ArithmeticException) { "none" })

@JvmInline value class Metres(val value: Double)

sealed interface Shape {
    data class Square(val side: Metres) : Shape
    data object Point : Shape
}

private val waiting = ArrayDeque<Continuation<Int>>()

private suspend fun next(): Int = suspendCoroutine { waiting.addLast(it) }

// A state machine, which jumps into the middle of its loops and handlers.
private suspend fun total(): Long {
    var sum = 0L
    for (i in 1..3) {
        try {
            sum += i * next() + synchronized(waiting) { if (i == 2) return@synchronized 10 else 20 }
        } finally {
            sum += next()
        }
    }
    return sum
}

private fun area(shape: Shape) = when (shape) {
    is Shape.Square -> shape.side.value * shape.side.value
    Shape.Point -> 0.0
}

private fun afterwards(count: Int) = sequence { repeat(count) { yield(it % 7L) } }.sum()

fun main() {
    println(listOf(Derived(1).text, Derived().text))
    println(listOf(Shape.Square(Metres(2.0)), Shape.Point).map(::area))
    suspend { total() }.startCoroutine(Continuation(EmptyCoroutineContext) { println(it) })
    while (waiting.isNotEmpty()) waiting.removeFirst().resume(5)
    println(afterwards(30_000))
}
