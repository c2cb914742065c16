package dev.belfry.sql.crypto;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.osgi.service.component.annotations.Component;

/** The extension pgcrypto: digests, HMAC and random bytes. */
@Component(service = SqlExtension.class)
@SqlTraits(volatility = IMMUTABLE, quick = true)
public final class CryptoExtension implements SqlExtension {
  private static final int MAX_RANDOM_BYTES = 1024;
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final Pattern HASH =
      Pattern.compile("MD5|SHA-?(1|224|256|384|512)|SHA3-(224|256|384|512)");

  @Override
  public String name() {
    return "pgcrypto";
  }

  @Override
  public Optional<String> version() {
    return Optional.of("1.4"); // that of PostgreSQL's extension with these functions
  }

  @Override
  public boolean needsCreation() {
    return true;
  }

  @SqlFunction
  static byte[] digest(String data, String hash, CallContext context) {
    return digest(bytesOf(data, context), hash);
  }

  @SqlFunction
  static byte[] digest(byte[] data, String hash) {
    try {
      return MessageDigest.getInstance(javaName(hash)).digest(data);
    } catch (NoSuchAlgorithmException e) {
      throw unknown(hash);
    }
  }

  @SqlFunction
  static byte[] hmac(String data, String key, String hash, CallContext context) {
    return hmac(bytesOf(data, context), bytesOf(key, context), hash);
  }
  /** Java takes no empty key. Keys are padded with zeros, so one zero is the same. */
  @SqlFunction
  static byte[] hmac(byte[] data, byte[] key, String hash) {
    try {
      Mac mac = Mac.getInstance("Hmac" + javaName(hash).replace("SHA-", "SHA"));
      mac.init(new SecretKeySpec(key.length == 0 ? new byte[1] : key, mac.getAlgorithm()));
      return mac.doFinal(data);
    } catch (GeneralSecurityException e) {
      throw unknown(hash);
    }
  }

  @SqlFunction
  @SqlTraits(quick = true)
  static byte[] genRandomBytes(int count) {
    if (count < 1 || count > MAX_RANDOM_BYTES) {
      throw new BelfryException(
          "39000", "gen_random_bytes makes 1 to " + MAX_RANDOM_BYTES + " bytes, not " + count);
    }
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  private static byte[] bytesOf(String text, CallContext context) {
    context.reserve(3L * text.length());
    return text.getBytes(UTF_8);
  }

  private static String javaName(String hash) {
    Matcher name = HASH.matcher(Ascii.toUpperCase(hash));
    if (!name.matches()) {
      throw unknown(hash);
    }
    return name.group(1) == null ? name.group() : "SHA-" + name.group(1);
  }

  private static BelfryException unknown(String hash) {
    return SqlError.BAD_PARAMETER.because("there is no hash " + quote(hash) + "; try sha256");
  }
}
