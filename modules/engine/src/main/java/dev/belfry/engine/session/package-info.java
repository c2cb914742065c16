/**
 * Sessions, and the API's handles on transactions. Each call on a handle holds its session's mutex,
 * which is uncontended unless another thread is closing the session: that thread first makes the
 * running call give up, and then takes the mutex to roll back.
 */
@NullMarked
package dev.belfry.engine.session;

import org.jspecify.annotations.NullMarked;
