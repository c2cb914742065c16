/**
 * Who gets in. The {@code Guard} sees every request on the port, whichever bundle would serve it,
 * and refuses unless all of this holds:
 *
 * <ul>
 *   <li>The Host is ours, which defeats a foreign name that has been pointed at this machine.
 *   <li>A POST has our Origin. Browsers always send one, and no page can forge it. This is what
 *       protects the pages of Felix, which know no token. Ours also check a token.
 *   <li>Its cookie belongs to a login whose user is still an administrator with the same password.
 *       Only {@code GET /health} and {@code POST /login} need none, and {@code GET /metrics} takes
 *       HTTP Basic instead. Nothing else does, since a browser would repeat it unasked.
 * </ul>
 */
@NullMarked
package dev.belfry.console.access;

import org.jspecify.annotations.NullMarked;
