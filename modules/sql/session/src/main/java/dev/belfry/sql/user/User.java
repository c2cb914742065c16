package dev.belfry.sql.user;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.ongres.saslprep.SASLprep;
import dev.belfry.sql.spi.error.SqlError;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** Somebody who may log in, with a SCRAM-SHA-256 verifier in place of a password. Immutable. */
public final class User {
  private static final int ITERATIONS = 4096;
  private static final int SALT_BYTES = 16;
  private static final int KEY_BYTES = 32;
  private static final SASLprep SASL_PREP = new SASLprep();
  private static final SecureRandom RANDOM = new SecureRandom();

  /** PostgreSQL's form, which psql's {@code \password} also sends in place of the password. */
  private static final Pattern VERIFIER = Pattern.compile(
      "SCRAM-SHA-256\\$([1-9]\\d{0,5}):((?:[A-Za-z0-9+/]{4}){1,32}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)"
          + "\\$([A-Za-z0-9+/]{43}=):([A-Za-z0-9+/]{43}=)");

  private final String name;
  private final boolean administrator;
  private final int iterations;
  private final byte[] salt;
  private final byte[] storedKey;
  private final byte[] serverKey;

  User(String name, boolean administrator, String verifier) {
    Matcher parts = VERIFIER.matcher(verifier);
    if (!parts.matches()) {
      throw SqlError.BAD_PARAMETER.because(
          "the verifier of " + SqlError.quote(name) + " is malformed");
    }
    this.name = name;
    this.administrator = administrator;
    this.iterations = Integer.parseInt(parts.group(1));
    this.salt = Base64.getDecoder().decode(parts.group(2));
    this.storedKey = Base64.getDecoder().decode(parts.group(3));
    this.serverKey = Base64.getDecoder().decode(parts.group(4));
  }

  /** The verifier to store. No password matches that of the empty one. */
  public static String verifierOf(String password) {
    if (VERIFIER.matcher(password).matches()) {
      return password;
    }
    byte[] salt = randomBytes(SALT_BYTES);
    byte[] salted =
        password.isEmpty() ? randomBytes(KEY_BYTES) : salted(password, salt, ITERATIONS);
    Base64.Encoder base64 = Base64.getEncoder();
    return "SCRAM-SHA-256$%d:%s$%s:%s"
        .formatted(
            ITERATIONS,
            base64.encodeToString(salt),
            base64.encodeToString(storedKeyOf(salted)),
            base64.encodeToString(hmac(salted, "Server Key")));
  }

  /** The name. */
  public String name() {
    return name;
  }

  /** Whether the user may swap plugins, and manage users and databases. */
  public boolean isAdministrator() {
    return administrator;
  }

  /** The verifier's count of iterations. */
  public int iterations() {
    return iterations;
  }

  /** A copy of the verifier's salt. */
  public byte[] salt() {
    return salt.clone();
  }

  /** A copy of the key that checks a client's proof. */
  public byte[] storedKey() {
    return storedKey.clone();
  }

  /** A copy of the key that signs the server's answer. */
  public byte[] serverKey() {
    return serverKey.clone();
  }

  boolean hasPassword(String password) {
    return !password.isEmpty()
        && MessageDigest.isEqual(storedKey, storedKeyOf(salted(password, salt, iterations)));
  }

  /** Clients apply SASLprep, and take a password that it refuses as it is. */
  private static char[] prepared(String password) {
    try {
      char[] prepared = SASL_PREP.prepareStored(password.toCharArray());
      return prepared.length == 0 ? password.toCharArray() : prepared;
    } catch (IllegalArgumentException | IndexOutOfBoundsException refused) {
      return password.toCharArray();
    }
  }

  private static byte[] salted(String password, byte[] salt, int iterations) {
    try {
      return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
          .generateSecret(
              new PBEKeySpec(prepared(password), salt, iterations, KEY_BYTES * Byte.SIZE))
          .getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has PBKDF2 with SHA-256", e);
    }
  }

  private static byte[] storedKeyOf(byte[] salted) {
    return Hashing.sha256().hashBytes(hmac(salted, "Client Key")).asBytes();
  }

  private static byte[] hmac(byte[] key, String text) {
    return Hashing.hmacSha256(key).hashString(text, UTF_8).asBytes();
  }

  private static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
