/** COPY's text, CSV and binary formats. */
@NullMarked
package dev.belfry.sql.copy;

import org.jspecify.annotations.NullMarked;
