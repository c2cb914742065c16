/**
 * Shares channels among nodes. Start at {@link dev.belfry.relay.Relay}.
 *
 * <p>The relay is a client of its engine like any other, so nothing that NATS does can hold up a
 * commit. Each database has four loops: a sender and a receiver for plain channels, and the same
 * for retained ones. A loop that fails starts again from what the database has stored. Receivers
 * mark what they publish with an origin, and senders pass over that mark, so nothing travels twice.
 *
 * <h2>Why a retained notification arrives exactly once</h2>
 *
 * <p>A <em>sender id</em> is a random number that stands for one channel of one run of a node. A
 * notification is known everywhere by its sender id and its position at its origin.
 *
 * <p><b>At least once.</b> A sender moves its subscription over a batch only when JetStream has
 * stored it, and sends nothing later before that. A receiver stores its place in the stream in the
 * transaction that publishes what it has read.
 *
 * <p><b>At most once.</b> That transaction also stores the highest position taken from each sender
 * id, and passes over anything that is not above it. Message ids let JetStream drop most repeats,
 * but its window may be shorter than an outage, so nothing relies on them.
 *
 * <p><b>One id for each notification.</b> Before a batch goes out, its sender commits the id and
 * the last position as <em>offered</em>. After a crash, what was offered goes out again under that
 * id, and only what follows it under a new one. A data directory that was copied, or restored to an
 * earlier state, therefore never gives another notification an identity that is taken.
 *
 * <p><b>Whether or not NATS flushes.</b> JetStream acknowledges what a power cut can still take. So
 * a sender stores which message it added last, and looks for it on each connection and before it
 * sends after a pause. If that has gone, every channel goes back to what the stream has had for
 * longer than it takes to flush, and sends the rest again under the ids that it had.
 *
 * <p><b>No silent loss.</b> NATS can lose more than that. A receiver keeps the time stamp of the
 * last message that it has read, and reads the stream anew if that sequence has come to mean
 * another. A batch names the end of its sender's last, so a receiver sees if that never came; an
 * empty batch does so where the id changes, and where sending again begins. It also names where
 * that one began in the stream, so a receiver that is new to the sender can tell a loss from what
 * was discarded before it joined.
 *
 * <p><b>No echo.</b> The offer also raises the node's own highest position for that id, so its
 * receiver passes over the batch by the rule above.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.relay;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
