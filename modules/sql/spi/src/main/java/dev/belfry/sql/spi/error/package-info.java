/** The failures of SQL, each with its SQLSTATE. */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.spi.error;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
