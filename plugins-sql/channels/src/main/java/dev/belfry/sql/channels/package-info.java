/** The functions that notify, and those that follow retained channels. */
@NullMarked
package dev.belfry.sql.channels;

import org.jspecify.annotations.NullMarked;
