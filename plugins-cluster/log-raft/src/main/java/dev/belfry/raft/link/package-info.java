/**
 * Connections between members: TLS 1.3, authenticated by the secret that they share.
 *
 * <p>Each process makes up a certificate, which nobody trusts for its own sake. Instead, both ends
 * of a connection send an HMAC, under the secret, of the certificate that the caller saw and of the
 * caller's random number. Whoever sits between them must show a certificate of its own to read
 * anything, and then neither proof fits. The caller proves itself first, and nothing else is read
 * before that. A false listener does get one proof to try guesses on, which is why a secret must be
 * long.
 */
@NullMarked
package dev.belfry.raft.link;

import org.jspecify.annotations.NullMarked;
