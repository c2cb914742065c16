/**
 * What exists: databases, tables, indexes and channels, and the trees that hold them. A catalog is
 * immutable and travels with a snapshot, so a reader's definitions always match its trees. Only
 * sequences change in place, since a rollback must not take a number back.
 */
@NullMarked
package dev.belfry.engine.catalog;

import org.jspecify.annotations.NullMarked;
