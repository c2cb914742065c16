/** The rows of the relations of {@code pg_catalog}. */
@NullMarked
package dev.belfry.sql.pgcatalog.relation;

import org.jspecify.annotations.NullMarked;
