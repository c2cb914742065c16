/**
 * Passes notifications to and from OSGi Event Admin. Each direction has a topic and a thread of its
 * own, so nothing goes round in a loop and neither waits for the other.
 */
@NullMarked
package dev.belfry.events;

import org.jspecify.annotations.NullMarked;
