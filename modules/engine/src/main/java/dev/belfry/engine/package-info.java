/**
 * Puts the engine's parts together behind {@link dev.belfry.api.Belfry}. To follow a commit, start
 * at {@code session.Writing} and go on through {@code transaction}, {@code commit} and
 * {@code notify}.
 */
@NullMarked
package dev.belfry.engine;

import org.jspecify.annotations.NullMarked;
