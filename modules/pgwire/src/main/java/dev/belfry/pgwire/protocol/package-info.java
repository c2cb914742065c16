/**
 * What an authenticated client's messages mean, free of sockets and threads. A
 * {@link dev.belfry.pgwire.protocol.Conversation} takes frames from an inbox and writes replies
 * until it must {@linkplain dev.belfry.pgwire.protocol.Pause pause}. A request that takes more than
 * one step keeps its place in a task, so that any thread can take it up again.
 */
@NullMarked
package dev.belfry.pgwire.protocol;

import org.jspecify.annotations.NullMarked;
