/**
 * What an authenticated client's messages mean, free of sockets and threads. A
 * {@link dev.belfry.protocol.Conversation} takes frames from an inbox and writes replies until it
 * must {@linkplain dev.belfry.protocol.Pause pause}. A request that takes more than one step keeps
 * its place in a task, so that any thread can take it up again.
 */
@Export(attribute = "x-friends:='dev.belfry.jdbc,dev.belfry.pgwire'")
@Version("1.0.0")
@NullMarked
package dev.belfry.protocol;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
