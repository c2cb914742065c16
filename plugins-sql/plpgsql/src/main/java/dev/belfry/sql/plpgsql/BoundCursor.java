package dev.belfry.sql.plpgsql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The query that a cursor was declared with, which reads its parameters as variables. */
record BoundCursor(
    List<Variable> parameters, Site query, @Nullable Boolean scrolls) {}
