/**
 * The relations of {@code pg_catalog} and {@code information_schema}. {@code relations.txt} has the
 * names and types of their columns. The package {@code model} describes a database's objects as
 * PostgreSQL would, {@code relation} and {@code standard} make rows of those, and {@code function}
 * has the functions that go with them.
 */
@NullMarked
package dev.belfry.sql.pgcatalog;

import org.jspecify.annotations.NullMarked;
