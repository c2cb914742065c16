/**
 * What sessions and the bundle of live queries know of each other. The session owns what must
 * outlive that bundle: names, settings, and the rows and errors that wait for their receiver.
 */
@Export(attribute = "x-friends:='dev.belfry.sql.live,dev.belfry.sql'")
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.executor.live;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
