/** What a URL means, and the engines that connections share. */
@NullMarked
package dev.belfry.jdbc.engine;

import org.jspecify.annotations.NullMarked;
