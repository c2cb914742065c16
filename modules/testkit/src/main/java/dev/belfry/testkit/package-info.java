/** A contract suite for each plug point, which a plugin's test extends, and a simulated disk. */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.testkit;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
