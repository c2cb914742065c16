/**
 * Extension points, which take any number of extensions where a slot takes one plugin.
 *
 * <p>A user finds an extension's parts in an edition, and leases the extension before it calls
 * them. A departure first publishes an edition without the extension, and only then retires its
 * lease count. So a user either gets its lease, and is waited for, or fails to and finds a later
 * edition.
 */
@Export(attribute = "x-friends:='dev.belfry.sql,dev.belfry.sql.catalog'")
@Version("1.0.0")
@NullMarked
package dev.belfry.slots.extension;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
