/** The functions that describe a database's objects. */
@NullMarked
package dev.belfry.sql.pgcatalog.function;

import org.jspecify.annotations.NullMarked;
