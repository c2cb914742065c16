/** Describes plans, as text and as JSON. */
@NullMarked
package dev.belfry.sql.executor.explain;

import org.jspecify.annotations.NullMarked;
