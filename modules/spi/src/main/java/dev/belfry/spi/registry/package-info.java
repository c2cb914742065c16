/**
 * The {@code registry} plug point: who listens to what, and whom a commit wakes or advances.
 *
 * <p>The engine owns the {@link dev.belfry.spi.registry.Roster}, its
 * {@link dev.belfry.spi.registry.Subscriber}s and their {@link dev.belfry.spi.registry.Interest}s,
 * so positions survive a swap. A {@link dev.belfry.spi.registry.Registry} is the policy, written in
 * the roster's few moves.
 *
 * <h2>Why the moves are safe</h2>
 *
 * All of them run under the engine's publish lock; only copying bytes from the queue does not.
 *
 * <ul>
 *   <li><b>No page is freed under a reader.</b> A read claims its range by moving {@code pos} to
 *       the head, so senders can advance a listener even while it reads. {@code donePos} stays at
 *       the start of the range until the bytes are copied, and the tail follows only
 *       {@code donePos}.
 *   <li><b>No entry is skipped.</b> A sender advances only a {@code pos} that stood at the start of
 *       its own commit, and never one whose wake-up is pending, which it is for every listener that
 *       the commit concerns. A listener gives up its position only when {@code donePos} has passed
 *       the last commit that concerned it.
 *   <li><b>No wake-up is lost.</b> A read clears the pending flag in the same critical section in
 *       which it takes the head. So a commit is either inside that read's range, or finds the flag
 *       clear and signals.
 * </ul>
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.spi.registry;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
