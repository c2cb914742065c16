/** The one way to files, so that tests can put a faulty disk in the real one's place. */
@Export
@Version("1.1.0")
@NullMarked
package dev.belfry.spi.io;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
