/** The rows of the relations of {@code information_schema}. */
@NullMarked
package dev.belfry.sql.pgcatalog.standard;

import org.jspecify.annotations.NullMarked;
