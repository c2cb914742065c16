/** The statements that define tables, indexes and channels. They have no plan. */
@Export(attribute = "x-friends:='dev.belfry.sql'")
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.executor.definition;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
