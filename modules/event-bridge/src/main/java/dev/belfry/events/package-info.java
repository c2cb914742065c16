/**
 * Passes notifications to and from OSGi Event Admin. Each direction has a topic of its own, so
 * nothing goes round in a loop. Events are sent one at a time and synchronously, so they keep
 * commit order, and a slow handler's backlog stays in Belfry's queue.
 */
@NullMarked
package dev.belfry.events;

import org.jspecify.annotations.NullMarked;
