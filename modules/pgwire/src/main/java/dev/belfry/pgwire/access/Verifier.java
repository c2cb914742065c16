package dev.belfry.pgwire.access;

import com.google.common.hash.Hashing;
import dev.belfry.sql.user.User;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** What the server keeps of a password. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record Verifier(byte[] salt, int iterations, byte[] storedKey, byte[] serverKey) {
  private static final int SALT_BYTES = 16;
  private static final int ITERATIONS = 4096;
  private static final int KEY_BYTES = 32;
  private static final byte[] DECOY_SECRET = Secrets.bytes(KEY_BYTES);

  public static Verifier of(User user) {
    return new Verifier(user.salt(), user.iterations(), user.storedKey(), user.serverKey());
  }

  /**
   * A verifier that no password matches, for a user who does not exist. Its salt is the same at
   * each try, so the exchange looks like a real user's.
   */
  public static Verifier decoy(String name) {
    byte[] hash = Hashing.hmacSha256(DECOY_SECRET)
        .hashString(name, StandardCharsets.UTF_8)
        .asBytes();
    byte[] key = Secrets.bytes(KEY_BYTES);
    return new Verifier(Arrays.copyOf(hash, SALT_BYTES), ITERATIONS, key, key);
  }
}
