/**
 * Runs PostgreSQL's driver over a socket whose other end is a conversation in this process.
 *
 * <p><b>No thread of its own.</b> A write only queues requests. They run when the driver reads, on
 * its thread, until one buffer of replies is full; or when the queue is full, which is what bounds
 * the memory of a COPY.
 *
 * <p><b>Other threads.</b> The driver lets one thread at a time talk, but any thread may close or
 * cancel. So a lock guards the conversation, a reader waits for notifications without it, and a
 * closing thread first closes the session, which makes a running statement give the lock up.
 *
 * <p><b>No wake-up is lost.</b> A notification or a close first changes state and then leaves a
 * permit. A reader runs the conversation again after each permit that it takes.
 */
@Export(attribute = "x-friends:='org.postgresql.jdbc'")
@Version("1.0.0")
@NullMarked
package dev.belfry.jdbc.socket;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
