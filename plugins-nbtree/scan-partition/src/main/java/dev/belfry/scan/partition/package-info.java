/**
 * Divides a scan into <em>morsels</em>: key ranges cut at separators of inner pages, which the
 * participants take from a counter and then scan alone.
 *
 * <p>Morsels meet at leaf boundaries and the counter gives each out once, so each leaf is read at
 * most once. No participant ever waits for another.
 */
@NullMarked
package dev.belfry.scan.partition;

import org.jspecify.annotations.NullMarked;
