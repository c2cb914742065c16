/** The steps that change a table. None sees the rows that its own statement writes. */
@NullMarked
package dev.belfry.sql.executor.write;

import org.jspecify.annotations.NullMarked;
