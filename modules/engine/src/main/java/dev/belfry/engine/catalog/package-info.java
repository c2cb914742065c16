/**
 * What exists: databases, tables, indexes and channels, and the trees that hold them; and the
 * objects that others define, such as types.
 *
 * <p>Each object is one row of an ordinary tree, with its OID, schema, owner and dependencies. A
 * commit logs the rows that it changes, and they are applied in the same version as its other
 * changes. So a checkpoint, a backup and an index swap carry definitions like any other data.
 *
 * <p>Sessions read a {@link dev.belfry.engine.catalog.Catalog}, which is those rows decoded. It is
 * immutable and travels with a snapshot, so a reader's definitions always match its trees. The next
 * one shares all that a commit left alone. Only sequences change in place, since a rollback must
 * not take a number back; their values are logged and checkpointed apart from the rows.
 *
 * <p>A directory of format 1 has no rows. Recovery replays its log first, then writes them all and
 * checkpoints. A crash before that checkpoint leaves format 1 as it was.
 */
@NullMarked
package dev.belfry.engine.catalog;

import org.jspecify.annotations.NullMarked;
