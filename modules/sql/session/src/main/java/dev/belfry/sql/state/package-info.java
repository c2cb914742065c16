/** The state that SQL adds to a session of the engine: its settings and its transaction block. */
@NullMarked
package dev.belfry.sql.state;

import org.jspecify.annotations.NullMarked;
