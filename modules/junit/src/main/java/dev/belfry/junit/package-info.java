/** Gives each test a database of its own. Start at {@link dev.belfry.junit.BelfryTest}. */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.junit;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
