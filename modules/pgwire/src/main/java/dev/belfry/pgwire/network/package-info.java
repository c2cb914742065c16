/**
 * Sockets and threads: accepts clients, authenticates them, and gives each connection's
 * {@link dev.belfry.protocol.Conversation} a thread whenever it has something to do.
 *
 * <p><b>One turn at a time.</b> A conversation is not thread-safe. It runs in turns, on its event
 * loop or on a worker, and only the event loop starts a turn or learns that one has ended. Each
 * passage goes through an executor's queue, which publishes the conversation's state. Beside a
 * turn, the event loop only appends to the inbox, which is concurrent, and other threads only
 * cancel or close the session, which the API allows.
 *
 * <p><b>Nothing waits on an event loop.</b> A turn there pauses before anything that may take long,
 * and goes on with a worker. Workers are made on demand, at most one for each connection, so
 * connections that wait for locks cannot use up the thread that the locks' holder needs. A
 * connection whose last such turn was quick borrows the loop's thread instead, and so does one that
 * has the loop to itself; {@link LendingEventLoop} gives the loop another thread if that turns out
 * wrong. A turn that must wait for input, for room in the socket or for a commit's flush holds no
 * thread at all.
 *
 * <p><b>No wake-up is lost.</b> Whatever may let a conversation go on (input, room to write, a
 * notification) first changes state and then asks the event loop to advance. If a worker has the
 * turn, that request does nothing, but the event loop advances again whenever a worker's turn has
 * ended.
 *
 * <p><b>Memory is bounded,</b> and reserved in the engine's budget. While that is short, a
 * connection reads and writes in small pieces and waits for each to be taken. Reading stops while
 * the inbox is full, and turns stop while the socket is. What a client does not read stays in its
 * cursor or in the engine's queue, which drops the listener at its limit. Closing its session ends
 * the connection, even while the socket is full.
 */
@NullMarked
package dev.belfry.pgwire.network;

import org.jspecify.annotations.NullMarked;
