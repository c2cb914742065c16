/** What every plugin has in common. Each plug point has a package of its own. */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.spi;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
