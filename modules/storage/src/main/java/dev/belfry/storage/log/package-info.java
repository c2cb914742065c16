/**
 * The commit log: numbered, checksummed records in a series of segment files. It knows nothing of
 * what a record means.
 *
 * <p>A crash may keep any part of what was written since the last flush, so a bad record followed
 * by good ones is not yet proof of damage. Each record therefore names the last commit that was
 * flushed when it was written. A bad record that a later one vouches for, or that a later segment
 * follows, is damage and is reported. Any other was never acknowledged as flushed, and ends the
 * log.
 *
 * <p>Segments are never reused, and none is appended to after a restart unless it is empty, so
 * records beyond a torn one can never be mistaken for new ones.
 */
@NullMarked
package dev.belfry.storage.log;

import org.jspecify.annotations.NullMarked;
