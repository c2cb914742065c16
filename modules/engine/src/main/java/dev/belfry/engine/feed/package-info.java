/**
 * The events of change feeds: JSON for every listener, and beside it the stored row for a
 * {@link dev.belfry.api.Feed}.
 *
 * <p>A write stages its event as a notification of its own transaction, so savepoints, order and
 * atomicity are those of any notification. A writer holds its table's name shared, and creating or
 * dropping a feed holds it exclusively, so a commit has events for all its writes to a table or for
 * none.
 *
 * <p>A version whose commits have notifications becomes visible under the publish lock. A feed
 * takes its snapshot and switches its LISTEN on in one hold of that lock, so each commit is in
 * exactly one of the two.
 */
@NullMarked
package dev.belfry.engine.feed;

import org.jspecify.annotations.NullMarked;
