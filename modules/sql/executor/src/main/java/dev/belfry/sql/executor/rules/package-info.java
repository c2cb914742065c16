/**
 * Enforces a table's defaults, constraints and triggers, whichever way a write comes.
 *
 * <p>A new row gets its defaults, goes through the BEFORE triggers, gets its generated columns, is
 * checked, and is written. Foreign keys, deferrable keys and AFTER triggers are {@link AfterRule}s:
 * they see each row at the end of its statement, or at the commit if they are deferred. What a
 * foreign key's action writes joins the same statement's queue, so a cascade needs no stack.
 *
 * <p>No row is left without its parent. Whoever gives a row a reference locks the parent's key
 * shared, and then finds the parent still there. Whoever takes a key away holds it exclusively, and
 * then looks for references among the newest rows, whatever its isolation. One of the two comes
 * second, and sees what the other has committed.
 */
@Export(attribute = "x-friends:='dev.belfry.sql'")
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.executor.rules;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
