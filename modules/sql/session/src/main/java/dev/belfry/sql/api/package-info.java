/** SQL for Java programs. Start at {@link dev.belfry.sql.api.Sql}. */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
